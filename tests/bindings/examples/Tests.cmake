# The bindings in examples/ that load the library with dlopen, and the manifest's C declarations that they rely on.
function(add_bindings_tests)
  set(CAPI_LUAJIT luajit CACHE STRING "The LuaJIT that runs the tests of examples/lua")
  set(here "${CMAKE_CURRENT_FUNCTION_LIST_DIR}")
  set(packages "${CMAKE_CURRENT_BINARY_DIR}/bindings-packages")
  set(environment "CAPI_BUILD=set:${PROJECT_BINARY_DIR}" "CAPI_LUAJIT=set:${CAPI_LUAJIT}"
      "PYTHONDONTWRITEBYTECODE=set:1")
  foreach(folder "${packages}" "${here}" "${CMAKE_CURRENT_SOURCE_DIR}/parity/python"
                 "${CMAKE_CURRENT_SOURCE_DIR}/package/manual" "${PROJECT_SOURCE_DIR}/examples/python")
    list(APPEND environment "PYTHONPATH=path_list_append:${folder}")
  endforeach()

  add_test(NAME bindings_packages COMMAND "${PROJECT_SOURCE_DIR}/scripts/python-packages" "${python}" "${packages}" cffi jsonschema)
  # A process each, since the Python binding must run where torch has not been imported.
  foreach(suite python declarations examples schema go java)
    add_test(NAME bindings_${suite} COMMAND "${python}" "${here}/${suite}_test.py")
  endforeach()
  add_test(NAME bindings_lua COMMAND "${CAPI_LUAJIT}" "${here}/lua_test.lua")

  set_tests_properties(bindings_packages bindings_python bindings_declarations bindings_examples bindings_lua
    bindings_schema bindings_go bindings_java PROPERTIES ENVIRONMENT_MODIFICATION "${environment}")
  set_tests_properties(bindings_packages PROPERTIES FIXTURES_SETUP bindings_packages)
  set_tests_properties(bindings_declarations bindings_schema PROPERTIES FIXTURES_REQUIRED bindings_packages)
  # scripts/prerelease gets their compilers.
  set_tests_properties(bindings_go bindings_java PROPERTIES LABELS download)
endfunction()
add_bindings_tests()
