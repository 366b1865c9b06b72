# The sweeps over every name are long, so each suite is a test of its own.
find_path(FFI_INCLUDE ffi.h REQUIRED)
find_library(FFI_LIBRARY ffi REQUIRED)
add_libtorch_tests(sweep parity/sweep)
target_include_directories(sweep_tests SYSTEM PRIVATE "${FFI_INCLUDE}")
target_link_libraries(sweep_tests PRIVATE "${FFI_LIBRARY}")
foreach(suite Kernels Dispatch BadArguments Manifest Dtypes)
  add_test(NAME sweep_${suite} COMMAND sweep_tests --gtest_brief=1 --gtest_filter=${suite}*)
endforeach()
# LibTorch's own crashes are expected there, and putting names to each one's stack takes seconds.
set_tests_properties(sweep_Kernels PROPERTIES COST 1000
  ENVIRONMENT_MODIFICATION "ASAN_OPTIONS=string_append::symbolize=0:quarantine_size_mb=16:malloc_context_size=2")
