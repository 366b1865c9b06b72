find_package(GTest REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)

if(CAPI_SANITIZE MATCHES "fuzzer")
  add_subdirectory(fuzz)
  return()
endif()

# The tests spend their time in LibTorch, so optimizing them would only slow the build.
add_compile_options(-O0)

set(python "${CAPI_TORCH_PYTHON}")
if(NOT python)
  set(CAPI_PYTHON python3 CACHE STRING "The Python that runs the tests where LibTorch came with none")
  set(python "${CAPI_PYTHON}")
endif()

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

# Makes the program <name>_tests from the C++ files of those folders, or only from the FILES that a pattern names.
# Loading LibTorch for each case would take longer than the cases, so one program holds many.
function(add_libtorch_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" FILES "")
  if(NOT arg_FILES)
    set(arg_FILES *.cpp)
  endif()
  list(TRANSFORM arg_UNPARSED_ARGUMENTS APPEND /${arg_FILES} OUTPUT_VARIABLE patterns)
  file(GLOB sources CONFIGURE_DEPENDS ${patterns})
  add_executable(${name}_tests ${sources})
  capi_compile_together(${name}_tests AS_ONE)
  target_link_libraries(${name}_tests PRIVATE test_support GTest::gmock_main)
  target_precompile_headers(${name}_tests REUSE_FROM test_support)
endfunction()

set(expect "${CMAKE_CURRENT_SOURCE_DIR}/support/expect-output.sh")

include(unit/managed/Tests.cmake)
# The other tests race nothing of ours, and ThreadSanitizer cannot follow LibTorch's own thread pools.
if(CAPI_SANITIZE STREQUAL "thread")
  return()
endif()

include(unit/Tests.cmake)
include(abi/Tests.cmake)
include(process/Tests.cmake)
include(parity/sweep/Tests.cmake)
include(device/Tests.cmake)
if(CAPI_TORCH_PYTHON)
  include(parity/python/Tests.cmake)
endif()
if(CAPI_BUILD_EXAMPLES)
  add_test(NAME example_c
    COMMAND "${expect}" "${CMAKE_CURRENT_SOURCE_DIR}/bindings/examples/quickstart-c.txt" $<TARGET_FILE:quickstart_c>)
  add_test(NAME example_train COMMAND train_c)
endif()

# The rest load the library into programs that were not built with the sanitizer.
if(CAPI_SANITIZE)
  return()
endif()
add_subdirectory(fuzz)
include(parity/crashes/Tests.cmake)
include(bindings/examples/Tests.cmake)
if(CAPI_INSTALL AND CAPI_BUILD_THC)
  include(package/install/Tests.cmake)
  include(package/manual/Tests.cmake)
endif()
if(CAPI_BUILD_THC)
  include(bindings/haskell/Tests.cmake)
endif()
if(CAPI_SANITIZED_COPY)
  include(support/Sanitized.cmake)
endif()
