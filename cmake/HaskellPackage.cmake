# Puts the hand-written part of the Haskell package beside the modules that the generator writes.

set(CAPI_HASKELL_PACKAGE "${PROJECT_BINARY_DIR}/share/torch_capi/haskell")

set(folder "${PROJECT_SOURCE_DIR}/haskell/torch-capi")
file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE "${folder}" "${folder}/*.hs")
foreach(file IN LISTS files)
  configure_file("${folder}/${file}" "${CAPI_HASKELL_PACKAGE}/${file}" COPYONLY)
endforeach()
configure_file("${folder}/torch-capi.cabal.in" "${CAPI_HASKELL_PACKAGE}/torch-capi.cabal" @ONLY)
