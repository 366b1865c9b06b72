# The sweeps over every name are long, so each suite is a test of its own.
find_path(FFI_INCLUDE ffi.h REQUIRED)
find_library(FFI_LIBRARY ffi REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS parity/sweep/*.cpp)
list(FILTER sources EXCLUDE REGEX "_test\\.cpp$")
add_library(sweep_support STATIC ${sources})
capi_compile_together(sweep_support)
target_include_directories(sweep_support SYSTEM PUBLIC "${FFI_INCLUDE}")
target_link_libraries(sweep_support PUBLIC test_support "${FFI_LIBRARY}")
target_precompile_headers(sweep_support REUSE_FROM test_support)

add_libtorch_tests(sweep parity/sweep FILES *_test.cpp)
target_link_libraries(sweep_tests PRIVATE sweep_support yaml-cpp)
foreach(suite Kernels Dispatch BadArguments Manifest Dtypes Checks)
  add_test(NAME sweep_${suite} COMMAND sweep_tests --gtest_brief=1 --gtest_filter=${suite}*)
endforeach()
# These make up arguments that never reach a kernel.
set_tests_properties(sweep_Dispatch sweep_BadArguments PROPERTIES ENVIRONMENT CAPI_CHECKS=0)
# LibTorch's own crashes are expected there, and putting names to each one's stack takes seconds.
set_tests_properties(sweep_Kernels PROPERTIES COST 1000
  ENVIRONMENT_MODIFICATION "ASAN_OPTIONS=string_append::symbolize=0:quarantine_size_mb=16:malloc_context_size=2")
