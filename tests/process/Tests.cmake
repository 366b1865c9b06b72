# How the library behaves in a process: loading, fork, exit, a shortage of memory, and process groups.

# These load the library themselves, in child processes, so they are linked to c10 alone.
file(GLOB sources CONFIGURE_DEPENDS process/host/*.cpp)
add_executable(host_tests ${sources})
capi_compile_together(host_tests)
add_dependencies(host_tests torch_capi)
target_include_directories(host_tests PRIVATE "${PROJECT_BINARY_DIR}/include")
target_include_directories(host_tests SYSTEM PRIVATE "${CAPI_TORCH_INCLUDE}")
target_link_libraries(host_tests PRIVATE test_settings GTest::gtest_main "${CAPI_TORCH_LIB}/libc10.so")
add_test(NAME host COMMAND host_tests --gtest_brief=1)

include(process/distributed/Tests.cmake)

# A sanitizer has a malloc of its own, and must be in the program before it can be in a library.
if(CAPI_SANITIZE)
  return()
endif()

add_executable(small_stack process/host/linked/small_stack.c)
target_link_libraries(small_stack PRIVATE torch_capi capi_warnings Threads::Threads)
add_test(NAME small_stack COMMAND small_stack)

add_libtorch_tests(scarcity process/scarcity)
add_test(NAME scarcity COMMAND scarcity_tests --gtest_brief=1)
if(CAPI_TORCH_PYTHON)
  add_test(NAME python_host
    COMMAND "${CAPI_TORCH_PYTHON}" "${CMAKE_CURRENT_LIST_DIR}/host/python_test.py" $<TARGET_FILE:torch_capi>)
endif()
