# The tests of devices. Those labelled cuda need a GPU, and are skipped without one; the target cuda_programs builds
# what they run.

add_libtorch_tests(cuda device/gpu)
add_test(NAME cuda COMMAND cuda_tests)
add_test(NAME rehearsal_for_cuda COMMAND cuda_tests --rehearse --gtest_brief=1)
add_test(NAME cuda_sweep COMMAND sweep_tests --gtest_filter=OnGpu.*)
set_tests_properties(cuda PROPERTIES LABELS cuda SKIP_RETURN_CODE 77 RUN_SERIAL ON)
set_tests_properties(cuda_sweep PROPERTIES LABELS cuda SKIP_REGULAR_EXPRESSION "SKIPPED")

add_custom_target(cuda_programs)
add_dependencies(cuda_programs cuda_tests sweep_tests rank)
if(CAPI_BUILD_THC)
  add_dependencies(cuda_programs thc_tests)
endif()

if(CAPI_SANITIZE)
  return()
endif()

function(add_linking_test name)
  add_executable(${name}_test ${ARGN})
  target_include_directories(${name}_test PRIVATE "${PROJECT_BINARY_DIR}/include" "${PROJECT_SOURCE_DIR}/src")
  target_include_directories(${name}_test SYSTEM PRIVATE "${CAPI_TORCH_INCLUDE}")
  target_compile_definitions(${name}_test PRIVATE ${cuda_facts} CAPI_TEST_NVIDIA="${CAPI_NVIDIA_WHEELS}")
  target_link_options(${name}_test PRIVATE LINKER:--as-needed)
  target_link_libraries(${name}_test PRIVATE
    test_settings GTest::gmock_main "${CAPI_TORCH_LIB}/libtorch_cpu.so" "${CAPI_TORCH_LIB}/libc10.so")
  add_dependencies(${name}_test torch_capi)
  add_test(NAME ${name} COMMAND ${name}_test --gtest_brief=1)
endfunction()

add_linking_test(backend_by_dlopen device/linking/backend_test.cpp)
add_linking_test(backend_as_needed device/linking/backend_test.cpp)
target_compile_definitions(backend_as_needed_test PRIVATE LINKED)
target_link_libraries(backend_as_needed_test PRIVATE torch_capi)
add_linking_test(cpu_libtorch device/linking/cpu_libtorch_test.cpp ../src/process/cuda_presence.cpp)
