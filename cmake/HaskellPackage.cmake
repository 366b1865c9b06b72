# Puts the hand-written parts of the Haskell packages beside the modules that the generator writes.

set(CAPI_HASKELL_PACKAGE "${PROJECT_BINARY_DIR}/share/torch_capi/haskell")

function(capi_copy_haskell_package name destination)
  set(folder "${PROJECT_SOURCE_DIR}/haskell/${name}")
  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE "${folder}" "${folder}/*.hs")
  foreach(file IN LISTS files)
    configure_file("${folder}/${file}" "${destination}/${file}" COPYONLY)
  endforeach()
  configure_file("${folder}/${name}.cabal.in" "${destination}/${name}.cabal" @ONLY)
endfunction()

# `to_lib` leads from the package's folder to the library's.
function(capi_write_haskell_configure to_lib destination)
  configure_file("${PROJECT_SOURCE_DIR}/haskell/torch-capi/configure.in" "${destination}/configure" @ONLY)
endfunction()

capi_copy_haskell_package(torch-capi "${CAPI_HASKELL_PACKAGE}")
capi_write_haskell_configure(../../../lib "${CAPI_HASKELL_PACKAGE}")

set(next_line "\n                    ")
set(modules "${PROJECT_SOURCE_DIR}/spec/libtorch-ffi/modules.yaml")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${modules}")
file(STRINGS "${modules}" modules REGEX "^- module: ")
list(TRANSFORM modules REPLACE "^- module: (.*)" "Torch.Internal.Managed.\\1 Torch.Internal.Unmanaged.\\1")
list(JOIN modules "${next_line}" generated_modules)
file(GLOB modules CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/haskell/libtorch-ffi/src/Torch/Internal/Shim/*.hs")
list(TRANSFORM modules REPLACE "^.*/([^/]*)\\.hs$" "Torch.Internal.Shim.\\1")
list(JOIN modules "${next_line}" shim_modules)
capi_copy_haskell_package(libtorch-ffi "${PROJECT_BINARY_DIR}/share/torch_capi/libtorch-ffi")
