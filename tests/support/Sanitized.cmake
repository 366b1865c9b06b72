# The tests labelled `sanitized`. Each is an ordinary test program, linked again with the sanitized copies of the
# libraries. The target `sanitized` builds them.

add_custom_target(sanitized)
set(folder "${PROJECT_BINARY_DIR}/sanitized")
file(MAKE_DIRECTORY "${folder}")

# The rest of the arguments are what the program is linked with.
function(add_sanitized_program program)
  add_executable(sanitized_${program} EXCLUDE_FROM_ALL $<TARGET_OBJECTS:${program}>)
  target_link_libraries(sanitized_${program} PRIVATE ${ARGN} sanitized_torch_capi capi_sanitizers Threads::Threads m)
  get_target_property(exports ${program} ENABLE_EXPORTS)
  set_target_properties(sanitized_${program} PROPERTIES
    OUTPUT_NAME ${program} RUNTIME_OUTPUT_DIRECTORY "${folder}/bin" LINKER_LANGUAGE CXX ENABLE_EXPORTS ${exports})
  add_dependencies(sanitized_${program} ${program})
  add_dependencies(sanitized sanitized_${program})
endfunction()

function(add_sanitized_test name)
  add_test(NAME sanitized_${name} COMMAND ${ARGN})
  set_tests_properties(sanitized_${name} PROPERTIES LABELS sanitized)
endfunction()

# The archive by its path, since the target would bring the ordinary library with it.
set(support $<TARGET_FILE:test_support> test_settings capi_libtorch GTest::gmock_main)
foreach(name managed core unmanaged runtime torchscript devices)
  add_sanitized_program(${name}_tests ${support})
  add_sanitized_test(${name} sanitized_${name}_tests --gtest_brief=1)
endforeach()

if(TARGET torch_capi_cuda)
  file(MAKE_DIRECTORY "${folder}/lib")
  file(CREATE_LINK ../../lib/libtorch_capi_cuda.so "${folder}/lib/libtorch_capi_cuda.so" SYMBOLIC)
endif()
if(TARGET stand_in)
  add_sanitized_program(host_logic_tests ${support} stand_in sanitized_torch_capi_thc)
  add_sanitized_test(host_logic sanitized_host_logic_tests --gtest_brief=1)
endif()

# These take every shape of argument and result through the hand-written conversions and checks.
add_sanitized_program(sweep_tests $<TARGET_OBJECTS:sweep_support> ${support} "${FFI_LIBRARY}" yaml-cpp)
foreach(suite Dispatch BadArguments Checks)
  add_sanitized_test(sweep_${suite} sanitized_sweep_tests --gtest_brief=1 --gtest_filter=${suite}*)
endforeach()
set_tests_properties(sanitized_sweep_Dispatch sanitized_sweep_BadArguments PROPERTIES ENVIRONMENT CAPI_CHECKS=0)

if(CAPI_BUILD_THC)
  add_sanitized_program(thc_tests sanitized_torch_capi_thc)
  add_sanitized_test(thc sanitized_thc_tests cpu)
endif()

if(CAPI_TORCH_PYTHON)
  set_tests_properties(sanitized_runtime PROPERTIES FIXTURES_REQUIRED python_samples)
  add_sanitized_program(rank)
  file(CREATE_LINK ../share "${folder}/share" SYMBOLIC)
  add_sanitized_test(distributed "${CMAKE_COMMAND}" -E env "CAPI_BUILD=${folder}"
    "${CAPI_TORCH_PYTHON}" "${CMAKE_CURRENT_SOURCE_DIR}/process/distributed/ranks_test.py" Gloo)
endif()
