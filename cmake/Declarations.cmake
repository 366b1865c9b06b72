# Sets CAPI_DECLARATIONS_FILE to a Declarations.yaml. LibTorch ships none, so it is made from PyTorch's own
# description of its operators unless the user has one.

if(CAPI_DECLARATIONS AND NOT CAPI_WHEEL)
  set(CAPI_DECLARATIONS_FILE "${CAPI_DECLARATIONS}")
  if(NOT EXISTS "${CAPI_DECLARATIONS}")
    message(FATAL_ERROR "CAPI_DECLARATIONS is ${CAPI_DECLARATIONS}, which does not exist.")
  endif()
  return()
endif()

if(NOT CAPI_TORCH_PYTHON)
  set(CAPI_DECLARATIONS_FILE "${CAPI_TORCH_ROOT}/Declarations.yaml")
  if(NOT EXISTS "${CAPI_DECLARATIONS_FILE}")
    message(FATAL_ERROR
      "${CAPI_TORCH_ROOT} has no Declarations.yaml. Put one there, or name one with -DCAPI_DECLARATIONS=. "
      "docs/start/building.md says how to make it from PyTorch ${CAPI_TORCH_VERSION}.")
  endif()
  return()
endif()

# torchgen needs PyYAML, which torch does not bring. The user's environment is not ours to add to.
set(folder "${PROJECT_BINARY_DIR}/declarations")
set(python "${CMAKE_COMMAND}" -E env "PYTHONPATH=${folder}/python:$ENV{PYTHONPATH}" "${CAPI_TORCH_PYTHON}")
execute_process(COMMAND ${python} -c "import yaml" RESULT_VARIABLE failed ERROR_QUIET)
if(failed)
  execute_process(COMMAND ${python} -m pip install --target "${folder}/python" pyyaml RESULT_VARIABLE failed)
  if(failed)
    message(FATAL_ERROR "${CAPI_TORCH_PYTHON} needs the package PyYAML to make Declarations.yaml. Install it there.")
  endif()
endif()

get_filename_component(packages "${CAPI_TORCH_ROOT}" DIRECTORY)
set(CAPI_DECLARATIONS_FILE "${folder}/Declarations.yaml")
add_custom_command(
  OUTPUT "${CAPI_DECLARATIONS_FILE}"
  COMMAND ${python} -m torchgen.gen -s "${packages}/torchgen/packaged/ATen" -d "${folder}" --generate declarations_yaml
  COMMAND "${CMAKE_COMMAND}" -E touch "${CAPI_DECLARATIONS_FILE}"
  DEPENDS "${packages}/torchgen/packaged/ATen/native/native_functions.yaml"
  COMMENT "Making Declarations.yaml from PyTorch ${CAPI_TORCH_VERSION}"
  VERBATIM)
