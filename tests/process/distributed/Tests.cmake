# Several processes on the loopback interface.

file(GLOB sources CONFIGURE_DEPENDS "${CMAKE_CURRENT_LIST_DIR}/*.c")
add_executable(rank ${sources})
target_include_directories(rank PRIVATE .)
target_link_libraries(rank PRIVATE torch_capi capi_warnings m)

if(NOT CAPI_TORCH_PYTHON)
  return()
endif()

set(ranks "${CMAKE_COMMAND}" -E env "CAPI_BUILD=${PROJECT_BINARY_DIR}" "${CAPI_TORCH_PYTHON}" "${CMAKE_CURRENT_LIST_DIR}/ranks_test.py")
add_test(NAME distributed COMMAND ${ranks} Gloo)
add_test(NAME cuda_nccl COMMAND ${ranks} Nccl)
set_tests_properties(distributed PROPERTIES LABELS distributed COST 400)
set_tests_properties(cuda_nccl PROPERTIES LABELS "cuda;distributed" SKIP_REGULAR_EXPRESSION "skipped=1")
