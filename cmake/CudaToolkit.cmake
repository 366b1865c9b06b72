# Finds the headers that LibTorch's CUDA classes need, if they are there. The toolkit's libraries are not
# linked: all calls go through LibTorch, and so to the ones that came with it.
#
# Sets CAPI_CUDA_INCLUDE and CAPI_NCCL_INCLUDE.

set(CAPI_CUDA_INCLUDE "")
set(CAPI_NCCL_INCLUDE "")

# Sets CAPI_CUDA_INCLUDE, or `lack` to why there are none.
function(find_cuda_headers)
  if(NOT CAPI_LIBTORCH_HAS_CUDA)
    set(lack "LibTorch is a CPU build" PARENT_SCOPE)
    return()
  endif()
  file(STRINGS "${CAPI_TORCH_LIB}/libc10_cuda.so" runtime REGEX "^libcudart.*\\.so\\.[0-9]+" LIMIT_COUNT 1)
  string(REGEX REPLACE "^.*\\.so\\.([0-9]+).*$" "\\1" major "${runtime}")

  # A wheel brings most of its own toolkit, and scripts/install-libtorch adds the rest.
  set(own "${CAPI_NVIDIA_WHEELS}/cu${major}/include")
  if(EXISTS "${own}/crt/host_defines.h" AND EXISTS "${own}/cusolverDn.h")
    set(CAPI_CUDA_INCLUDE "${own}" PARENT_SCOPE)
    return()
  endif()
  find_package(CUDAToolkit QUIET)
  if(NOT CUDAToolkit_FOUND)
    set(lack "none was found; name one with -DCUDAToolkit_ROOT=" PARENT_SCOPE)
  elseif(major AND NOT CUDAToolkit_VERSION_MAJOR EQUAL major)
    set(lack "it is ${CUDAToolkit_VERSION}, but LibTorch was built with CUDA ${major}" PARENT_SCOPE)
  else()
    set(CAPI_CUDA_INCLUDE "${CUDAToolkit_INCLUDE_DIRS}" PARENT_SCOPE)
  endif()
endfunction()

set(lack "CAPI_CUDA_TOOLKIT is OFF")
if(CAPI_CUDA_TOOLKIT)
  find_cuda_headers()
endif()
if(NOT CAPI_CUDA_INCLUDE)
  if(CAPI_CUDA_TOOLKIT AND NOT CAPI_CUDA_TOOLKIT STREQUAL "AUTO")
    message(FATAL_ERROR "CAPI_CUDA_TOOLKIT is ${CAPI_CUDA_TOOLKIT}, but the CUDA Toolkit cannot be used: ${lack}.")
  endif()
  message(STATUS "Without the CUDA Toolkit: ${lack}")
  return()
endif()

# NCCL's structs change from release to release, so only the header that came with LibTorch is sure to fit.
set(CAPI_NCCL_INCLUDE "${CAPI_NVIDIA_WHEELS}/nccl/include")
if(NOT EXISTS "${CAPI_NCCL_INCLUDE}/nccl.h")
  set(CAPI_NCCL_INCLUDE "${CAPI_NCCL_HEADERS}")
endif()
message(STATUS "CUDA Toolkit: ${CAPI_CUDA_INCLUDE}; NCCL: ${CAPI_NCCL_INCLUDE}")
