find_package(GTest REQUIRED)
find_package(nlohmann_json REQUIRED)

# The tests spend their time in LibTorch, so optimizing them would only slow the build.
add_compile_options(-O0)

add_library(test_settings INTERFACE)
target_include_directories(test_settings INTERFACE .)
target_link_libraries(test_settings INTERFACE capi_warnings GTest::gmock nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
target_compile_definitions(test_settings INTERFACE
  CAPI_TEST_MANIFEST="${CAPI_MANIFEST}" CAPI_TEST_SOURCE="${PROJECT_SOURCE_DIR}"
  CAPI_TEST_LIBRARY="$<TARGET_FILE:torch_capi>")

# What the tests that compare with LibTorch share. Its headers are compiled once for them all.
file(GLOB sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${sources})
target_link_libraries(test_support PUBLIC test_settings torch_capi capi_libtorch)
target_precompile_headers(test_support PRIVATE <ATen/ATen.h> <gmock/gmock.h> <nlohmann/json.hpp>)

# One program and one test for the folder: loading LibTorch for each case would take longer than the cases.
function(add_libtorch_tests folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*_test.cpp)
  add_executable(${folder}_tests ${sources})
  target_link_libraries(${folder}_tests PRIVATE test_support GTest::gmock_main)
  target_precompile_headers(${folder}_tests REUSE_FROM test_support)
  add_test(NAME ${folder} COMMAND ${folder}_tests --gtest_brief=1)
endfunction()

foreach(folder abi core managed runtime unmanaged)
  add_libtorch_tests(${folder})
endforeach()

add_executable(c99_test c/c99_test.c)
target_link_libraries(c99_test PRIVATE torch_capi capi_warnings)
add_test(NAME c99 COMMAND c99_test)

add_executable(dlopen_test c/dlopen_test.c)
target_link_libraries(dlopen_test PRIVATE capi_warnings ${CMAKE_DL_LIBS})
add_test(NAME dlopen COMMAND dlopen_test $<TARGET_FILE:torch_capi>)

set(expect "${CMAKE_CURRENT_SOURCE_DIR}/support/expect-output.sh")
if(CAPI_BUILD_EXAMPLES)
  add_test(NAME example_c COMMAND "${expect}" "${CMAKE_CURRENT_SOURCE_DIR}/data/quickstart-c.txt" $<TARGET_FILE:quickstart_c>)
endif()
add_test(NAME example_haskell
  COMMAND "${expect}" "${CMAKE_CURRENT_SOURCE_DIR}/data/quickstart-haskell.txt"
          "${PROJECT_SOURCE_DIR}/scripts/cabal" "${PROJECT_BINARY_DIR}" run -v0 quickstart)
set_tests_properties(example_haskell PROPERTIES ENVIRONMENT "CAPI_WERROR=$<$<BOOL:${CAPI_WERROR}>:1>")

add_test(NAME lock_is_complete COMMAND ${CAPI_GENERATE_COMMAND} --require-lock)
