# The tests that need PyTorch's Python.

set(scripts "${CMAKE_CURRENT_LIST_DIR}")
set(packages "${CMAKE_CURRENT_BINARY_DIR}/python-packages")
set(environment "CAPI_BUILD=set:${PROJECT_BINARY_DIR}" "PYTHONDONTWRITEBYTECODE=set:1"
    "PYTHONPATH=path_list_append:${packages}" "PYTHONPATH=path_list_append:${scripts}"
    "PYTHONPATH=path_list_append:${CMAKE_CURRENT_SOURCE_DIR}/package/manual"
    "PYTHONPATH=path_list_append:${PROJECT_SOURCE_DIR}/examples/python"
    "PYTHONPATH=path_list_append:${PROJECT_SOURCE_DIR}/examples/export")

# `needs` is the fixture that must have run first. The rest is the command.
function(add_python_test name needs)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES
    ENVIRONMENT_MODIFICATION "${environment}" FIXTURES_REQUIRED "${needs}" FIXTURES_SETUP ${name})
endfunction()

set(install "${PROJECT_SOURCE_DIR}/scripts/python-packages" "${CAPI_TORCH_PYTHON}" "${packages}")
add_python_test(python_packages "" ${install} numpy safetensors packaging)
add_python_test(python_samples python_packages "${CAPI_TORCH_PYTHON}" -m samples "${samples}")
set_tests_properties(runtime PROPERTIES FIXTURES_REQUIRED python_samples)

# A sanitizer must be in the program before it can be in a library.
if(CAPI_SANITIZE)
  return()
endif()

add_library(custom_ops MODULE parity/python/custom_ops.cpp)
target_link_libraries(custom_ops PRIVATE capi_libtorch capi_warnings)

if(CAPI_BUILD_EXAMPLES)
  add_dependencies(custom_ops classify_c)
endif()

set(unittest "${CAPI_TORCH_PYTHON}" -m unittest)
add_python_test(python python_packages ${unittest} discover -s "${scripts}" -p "*_test.py")
set_tests_properties(python PROPERTIES COST 500)

# The presets leave out these labels.
add_python_test(python_large_files python_packages ${unittest} large_files)
add_python_test(python_hub_client python_packages ${install} huggingface_hub)
add_python_test(python_transformers python_hub_client ${install} transformers)
add_python_test(python_real_programs python_transformers ${unittest} real_programs)
add_python_test(python_real_models python_hub_client ${unittest} real_models)
set_tests_properties(python_large_files PROPERTIES LABELS large)
set_tests_properties(python_hub_client python_transformers python_real_models python_real_programs
  PROPERTIES LABELS download)
