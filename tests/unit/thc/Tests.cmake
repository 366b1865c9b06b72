# The tests of the THC library, in C. Some go over to libtorch_capi and back.

file(GLOB sources CONFIGURE_DEPENDS "${CMAKE_CURRENT_LIST_DIR}/*.c")
add_executable(thc_tests ${sources})
target_include_directories(thc_tests PRIVATE .)
target_link_libraries(thc_tests PRIVATE torch_capi_thc torch_capi capi_warnings Threads::Threads m)
add_test(NAME thc COMMAND thc_tests cpu)
add_test(NAME cuda_thc COMMAND thc_tests cuda)
set_tests_properties(cuda_thc PROPERTIES LABELS cuda SKIP_RETURN_CODE 77)

if(NOT CAPI_SANITIZE)
  add_test(NAME thc_surface
    COMMAND "${CMAKE_CURRENT_LIST_DIR}/surface.sh" "${PROJECT_BINARY_DIR}" "${CMAKE_C_COMPILER}" "${CMAKE_CXX_COMPILER}")
endif()
