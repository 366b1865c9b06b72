# Clients outside the checkout, made of the manual's samples.

set(client_environment "PYTHONDONTWRITEBYTECODE=set:1" "CAPI_BUILD=set:${PROJECT_BINARY_DIR}"
  "PYTHONPATH=path_list_append:${CMAKE_CURRENT_LIST_DIR}"
  "PYTHONPATH=path_list_append:${CMAKE_CURRENT_SOURCE_DIR}/package/manual"
  "CAPI_TEST_LIB=set:${CAPI_TORCH_LIB}" "CAPI_TEST_INCLUDE=set:${CAPI_TORCH_INCLUDE}"
  "CAPI_TEST_VERSION=set:${CAPI_TORCH_VERSION}" "CAPI_TEST_DECLARATIONS=set:${CAPI_DECLARATIONS_FILE}")

function(add_client_test name labels suite)
  add_test(NAME ${name} COMMAND "${python}" -m unittest ${suite})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT_MODIFICATION "${client_environment}" LABELS "${labels}")
endfunction()

add_client_test(install_prefix "" prefix_test)
add_client_test(install_command "" command_test)

# Each of these compiles the whole Haskell package, or the whole library, again.
add_client_test(install_cabal "large;haskell" cabal_test)
add_client_test(install_fetch_content large from_source_test.FetchContent)
add_client_test(wheel download wheel_test.Wheel)
add_client_test(wheel_from_git download wheel_test.GitUrl)
add_client_test(wheel_without_isolation download wheel_test.WithoutIsolation)
add_client_test(install_conda download from_source_test.Conda)
