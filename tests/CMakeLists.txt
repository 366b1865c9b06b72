find_package(GTest REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)

if(CAPI_SANITIZE MATCHES "fuzzer")
  add_subdirectory(fuzz)
  return()
endif()

# The tests spend their time in LibTorch, so optimizing them would only slow the build.
add_compile_options(-O0)

set(samples "")
if(CAPI_TORCH_PYTHON)
  set(samples "${CMAKE_CURRENT_BINARY_DIR}/samples")
endif()

add_library(test_settings INTERFACE)
target_include_directories(test_settings INTERFACE .)
target_link_libraries(test_settings INTERFACE capi_warnings GTest::gmock nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
target_compile_definitions(test_settings INTERFACE
  CAPI_TEST_MANIFEST="${CAPI_MANIFEST}" CAPI_TEST_SOURCE="${PROJECT_SOURCE_DIR}" CAPI_TEST_SAMPLES="${samples}"
  CAPI_TEST_INCLUDE="${PROJECT_BINARY_DIR}/include" CAPI_TEST_LIBRARY="$<TARGET_FILE:torch_capi>")

# What the tests that compare with LibTorch share. Its headers are compiled once for them all.
file(GLOB sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${sources})
capi_compile_together(test_support)
target_link_libraries(test_support PUBLIC test_settings torch_capi capi_libtorch)
target_precompile_headers(test_support PRIVATE <ATen/ATen.h> <gmock/gmock.h> <nlohmann/json.hpp>)

# One program for the folder: loading LibTorch for each case would take longer than the cases.
function(add_libtorch_tests folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(${folder}_tests ${sources})
  capi_compile_together(${folder}_tests)
  target_link_libraries(${folder}_tests PRIVATE test_support GTest::gmock_main)
  target_precompile_headers(${folder}_tests REUSE_FROM test_support)
endfunction()

# The table is tested by itself too, and the library does not export it.
add_libtorch_tests(managed)
target_sources(managed_tests PRIVATE ../src/managed/table.cpp)
target_include_directories(managed_tests PRIVATE ../src)
add_test(NAME managed COMMAND managed_tests --gtest_brief=1)

# The other tests race nothing of ours, and ThreadSanitizer cannot follow LibTorch's own thread pools.
if(CAPI_SANITIZE STREQUAL "thread")
  return()
endif()

foreach(folder abi core runtime unmanaged)
  add_libtorch_tests(${folder})
  add_test(NAME ${folder} COMMAND ${folder}_tests --gtest_brief=1)
endforeach()
target_sources(runtime_tests PRIVATE ../src/runtime/block_cache.cpp)
target_include_directories(runtime_tests PRIVATE ../src)

# The sweeps over every name are long, so each suite is a test of its own.
find_path(FFI_INCLUDE ffi.h REQUIRED)
find_library(FFI_LIBRARY ffi REQUIRED)
add_libtorch_tests(sweep)
target_include_directories(sweep_tests SYSTEM PRIVATE "${FFI_INCLUDE}")
target_link_libraries(sweep_tests PRIVATE "${FFI_LIBRARY}")
foreach(suite Kernels Dispatch BadArguments Manifest Dtypes)
  add_test(NAME sweep_${suite} COMMAND sweep_tests --gtest_brief=1 --gtest_filter=${suite}*)
endforeach()
# LibTorch's own crashes are expected there, and putting names to each one's stack takes seconds.
set_tests_properties(sweep_Kernels PROPERTIES COST 1000
  ENVIRONMENT_MODIFICATION "ASAN_OPTIONS=string_append::symbolize=0:quarantine_size_mb=16:malloc_context_size=2")

# These load the library themselves, in child processes, so they are linked to c10 alone.
file(GLOB sources CONFIGURE_DEPENDS host/*.cpp)
add_executable(host_tests ${sources})
capi_compile_together(host_tests)
add_dependencies(host_tests torch_capi)
target_include_directories(host_tests PRIVATE "${PROJECT_BINARY_DIR}/include")
target_include_directories(host_tests SYSTEM PRIVATE "${CAPI_TORCH_INCLUDE}")
target_link_libraries(host_tests PRIVATE test_settings GTest::gtest_main "${CAPI_TORCH_LIB}/libc10.so")
add_test(NAME host COMMAND host_tests --gtest_brief=1)

if(TARGET capi_generator)
  file(GLOB sources CONFIGURE_DEPENDS generator/*.cpp)
  add_executable(generator_tests ${sources})
  capi_compile_together(generator_tests)
  target_link_libraries(generator_tests PRIVATE test_settings capi_generator GTest::gmock_main)
  add_test(NAME generator COMMAND generator_tests --gtest_brief=1)
endif()

add_library(oracle STATIC c/oracle.cpp)
target_link_libraries(oracle PRIVATE capi_libtorch capi_warnings)
foreach(layer unmanaged managed)
  add_executable(c99_${layer} c/c99_test.c)
  target_compile_definitions(c99_${layer} PRIVATE $<UPPER_CASE:${layer}>)
  target_link_libraries(c99_${layer} PRIVATE torch_capi oracle capi_warnings)
  add_test(NAME c99_${layer} COMMAND c99_${layer})
endforeach()

# With a RUNPATH, so that scripts/check-releases can point it at another build's library.
add_executable(portable_client c/portable_client.c)
target_link_libraries(portable_client PRIVATE torch_capi capi_warnings)
target_link_options(portable_client PRIVATE LINKER:--enable-new-dtags)
add_test(NAME portable_client COMMAND portable_client ${CAPI_TORCH_VERSION})

if(CAPI_BUILD_THC)
  include(thc/Tests.cmake)
endif()

include(distributed/Tests.cmake)
include(cuda/Tests.cmake)

add_executable(dlopen_test c/dlopen_test.c)
target_link_libraries(dlopen_test PRIVATE capi_warnings ${CMAKE_DL_LIBS})
add_test(NAME dlopen COMMAND dlopen_test $<TARGET_FILE:torch_capi>)

set(expect "${CMAKE_CURRENT_SOURCE_DIR}/support/expect-output.sh")
if(CAPI_BUILD_EXAMPLES)
  add_test(NAME example_c COMMAND "${expect}" "${CMAKE_CURRENT_SOURCE_DIR}/data/quickstart-c.txt" $<TARGET_FILE:quickstart_c>)
  add_test(NAME example_train COMMAND train_c)
endif()
# A sanitizer has a malloc of its own, and must be in the program before it can be in a library.
if(NOT CAPI_SANITIZE)
  add_subdirectory(fuzz)
  add_libtorch_tests(scarcity)
  add_test(NAME scarcity COMMAND scarcity_tests --gtest_brief=1)
  if(CAPI_TORCH_PYTHON)
    add_test(NAME python_host
      COMMAND "${CAPI_TORCH_PYTHON}" "${CMAKE_CURRENT_SOURCE_DIR}/host/python_test.py" $<TARGET_FILE:torch_capi>)
  endif()
endif()

if(CAPI_TORCH_PYTHON)
  include(python/Tests.cmake)
endif()
if(NOT CAPI_SANITIZE)
  include(bindings/Tests.cmake)
  if(CAPI_INSTALL AND CAPI_BUILD_THC)
    include(install/Tests.cmake)
    include(docs/Tests.cmake)
  endif()
  if(CAPI_BUILD_THC)
    include(haskell/Tests.cmake)
  endif()
endif()

add_test(NAME lock_is_complete COMMAND ${CAPI_GENERATE_COMMAND} --require-lock)
