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

set(CAPI_UNMANAGED_OPERATORS "")
set(CAPI_MANAGED_OPERATORS "")
math(EXPR last_shard "${CAPI_SHARDS} - 1")
foreach(shard RANGE ${last_shard})
  list(APPEND CAPI_UNMANAGED_OPERATORS "${CAPI_GENERATED}/unmanaged_${shard}.cpp")
  list(APPEND CAPI_MANAGED_OPERATORS "${CAPI_GENERATED}/managed_${shard}.cpp")
endforeach()
set(CAPI_GENERATED_SOURCES ${CAPI_UNMANAGED_OPERATORS} ${CAPI_MANAGED_OPERATORS} "${CAPI_GENERATED}/unmanaged_runtime.cpp"
  "${CAPI_GENERATED}/managed_runtime.cpp" "${CAPI_GENERATED}/layout_checks.cpp" "${CAPI_GENERATED}/preconditions.cpp"
  "${CAPI_GENERATED}/without/torchscript.cpp")

set(spec "${PROJECT_SOURCE_DIR}/spec")
file(GLOB_RECURSE specs CONFIGURE_DEPENDS "${spec}/*.yaml")
list(APPEND specs "${spec}/names.lock" "${spec}/types.lock" "${spec}/version.txt")

# Each file of spec/runtime has a C++ header, and each of its folders a public one.
file(GLOB groups RELATIVE "${spec}/runtime" "${spec}/runtime/*/*.yaml")
list(TRANSFORM groups REPLACE "^(.*)\\.yaml$" "${CAPI_GENERATED}/declared/\\1.h" OUTPUT_VARIABLE headers)
list(TRANSFORM groups REPLACE "/.*$" "" OUTPUT_VARIABLE topics)
list(REMOVE_DUPLICATES topics)
foreach(name types version layers runtime transfer unmanaged_operators managed_operators ${topics})
  list(APPEND headers "${PROJECT_BINARY_DIR}/include/capi/${name}.h")
endforeach()
foreach(name declared/objects.h object_arguments.h handle_kinds.h enum_pairs.inc fractional_defaults.inc)
  list(APPEND headers "${CAPI_GENERATED}/${name}")
endforeach()
configure_file("${PROJECT_SOURCE_DIR}/include/capi/capi.h" "${PROJECT_BINARY_DIR}/include/capi/capi.h" COPYONLY)

set(CAPI_GENERATE_COMMAND ${generator}
  --declarations "${CAPI_DECLARATIONS_FILE}" --libtorch-include "${CAPI_TORCH_INCLUDE}"
  --libtorch-version "${CAPI_TORCH_VERSION}" --spec "${spec}")

# The files are byproducts of a stamp, so that one which the generator leaves alone is not compiled again.
add_custom_command(
  OUTPUT "${CAPI_GENERATED}/stamp"
  BYPRODUCTS ${CAPI_GENERATED_SOURCES} ${headers} "${CAPI_MANIFEST}" "${CAPI_GENERATED}/exports.map"
  COMMAND ${CAPI_GENERATE_COMMAND} --output "${PROJECT_BINARY_DIR}" --shards ${CAPI_SHARDS}
  COMMAND "${CMAKE_COMMAND}" -E touch "${CAPI_GENERATED}/stamp"
  DEPENDS ${generator} "${CAPI_DECLARATIONS_FILE}" ${specs}
  COMMENT "Generating the wrappers"
  VERBATIM)
add_custom_target(capi_generate DEPENDS "${CAPI_GENERATED}/stamp")

add_custom_target(capi_update_lock
  COMMAND ${CAPI_GENERATE_COMMAND} --update-lock DEPENDS ${generator} "${CAPI_DECLARATIONS_FILE}" USES_TERMINAL VERBATIM)

# With a target of its own, Declarations.yaml need not wait for the generator to be compiled.
add_custom_target(capi_declarations DEPENDS "${CAPI_DECLARATIONS_FILE}")
add_dependencies(capi_generate capi_declarations)
add_dependencies(capi_update_lock capi_declarations)

configure_file("${spec}/manifest.schema.json" "${PROJECT_BINARY_DIR}/share/torch_capi/manifest.schema.json" COPYONLY)
