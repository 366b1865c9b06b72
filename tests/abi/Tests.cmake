# What has been published is still there, and works from plain C.

add_libtorch_tests(abi abi)
add_test(NAME abi COMMAND abi_tests --gtest_brief=1)
add_test(NAME lock_is_complete COMMAND ${CAPI_GENERATE_COMMAND} --require-lock)

add_test(NAME headers COMMAND "${python}" "${CMAKE_CURRENT_LIST_DIR}/headers_test.py")
set_tests_properties(headers PROPERTIES
  ENVIRONMENT "CAPI_BUILD=${PROJECT_BINARY_DIR};CC=${CMAKE_C_COMPILER};CXX=${CMAKE_CXX_COMPILER}")

add_library(oracle STATIC abi/c/oracle.cpp)
target_link_libraries(oracle PRIVATE capi_libtorch capi_warnings)
foreach(layer unmanaged managed)
  add_executable(c99_${layer} abi/c/c99_test.c)
  target_compile_definitions(c99_${layer} PRIVATE $<UPPER_CASE:${layer}>)
  target_include_directories(c99_${layer} PRIVATE .)
  target_link_libraries(c99_${layer} PRIVATE torch_capi oracle capi_warnings)
  add_test(NAME c99_${layer} COMMAND c99_${layer})
endforeach()

# With a RUNPATH, so that scripts/check-releases can point it at another build's library.
add_executable(portable_client abi/c/portable_client.c)
target_include_directories(portable_client PRIVATE .)
target_link_libraries(portable_client PRIVATE torch_capi capi_warnings)
target_link_options(portable_client PRIVATE LINKER:--enable-new-dtags)
add_test(NAME portable_client COMMAND portable_client ${CAPI_TORCH_VERSION})

add_executable(dlopen_test abi/c/dlopen_test.c)
target_include_directories(dlopen_test PRIVATE .)
target_link_libraries(dlopen_test PRIVATE capi_warnings ${CMAKE_DL_LIBS})
add_test(NAME dlopen COMMAND dlopen_test $<TARGET_FILE:torch_capi>)
