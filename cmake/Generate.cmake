# Runs the generator as a step of the build: the target capi_generate, and its sources in CAPI_GENERATED_SOURCES.

set(CAPI_GENERATED "${PROJECT_BINARY_DIR}/generated")
set(CAPI_MANIFEST "${PROJECT_BINARY_DIR}/share/torch_capi/manifest.json")

if(CAPI_GENERATOR)
  set(generator "${CAPI_GENERATOR}")
  if(NOT EXISTS "${generator}")
    message(FATAL_ERROR "CAPI_GENERATOR is ${generator}, which does not exist.")
  endif()
else()
  set(generator torch-capi-gen)
endif()

set(CAPI_GENERATED_SOURCES unmanaged_runtime.cpp managed_runtime.cpp layout_checks.cpp)
math(EXPR last_shard "${CAPI_SHARDS} - 1")
foreach(shard RANGE ${last_shard})
  list(PREPEND CAPI_GENERATED_SOURCES unmanaged_${shard}.cpp managed_${shard}.cpp)
endforeach()
list(TRANSFORM CAPI_GENERATED_SOURCES PREPEND "${CAPI_GENERATED}/")

file(GLOB runtime_specs CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/spec/runtime/*.yaml")
file(GLOB other_specs CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/spec/*.yaml" "${PROJECT_SOURCE_DIR}/spec/names.lock"
  "${PROJECT_SOURCE_DIR}/spec/types.lock")

set(headers ${runtime_specs})
list(TRANSFORM headers REPLACE "^.*/([^/]*)\\.yaml$" "${CAPI_GENERATED}/declared/\\1.h")
foreach(name types version layers runtime unmanaged_operators managed_operators)
  list(APPEND headers "${PROJECT_BINARY_DIR}/include/capi/${name}.h")
endforeach()
configure_file("${PROJECT_SOURCE_DIR}/include/capi/capi.h" "${PROJECT_BINARY_DIR}/include/capi/capi.h" COPYONLY)

set(CAPI_GENERATE_COMMAND ${generator}
  --declarations "${CAPI_DECLARATIONS_FILE}" --libtorch-include "${CAPI_TORCH_INCLUDE}"
  --libtorch-version "${CAPI_TORCH_VERSION}" --spec "${PROJECT_SOURCE_DIR}/spec")

# The files are byproducts of a stamp, so that one which the generator leaves alone is not compiled again.
add_custom_command(
  OUTPUT "${CAPI_GENERATED}/stamp"
  BYPRODUCTS ${CAPI_GENERATED_SOURCES} ${headers} "${CAPI_MANIFEST}" "${CAPI_GENERATED}/exports.map"
             "${CAPI_GENERATED}/enum_pairs.inc" "${CAPI_GENERATED}/handle_kinds.h"
  COMMAND ${CAPI_GENERATE_COMMAND} --output "${PROJECT_BINARY_DIR}" --shards ${CAPI_SHARDS}
  COMMAND "${CMAKE_COMMAND}" -E touch "${CAPI_GENERATED}/stamp"
  DEPENDS ${generator} "${CAPI_DECLARATIONS_FILE}" ${runtime_specs} ${other_specs}
  COMMENT "Generating the wrappers"
  VERBATIM)
add_custom_target(capi_generate DEPENDS "${CAPI_GENERATED}/stamp")

add_custom_target(capi_update_lock
  COMMAND ${CAPI_GENERATE_COMMAND} --update-lock DEPENDS ${generator} "${CAPI_DECLARATIONS_FILE}" USES_TERMINAL VERBATIM)
