# libtorch_capi_cuda.so, the only file that is compiled with CUDA's headers or linked to LibTorch's CUDA libraries.

add_library(torch_capi_cuda MODULE plugin.cpp recording.cpp)
add_dependencies(torch_capi_cuda capi_generate)
add_dependencies(torch_capi torch_capi_cuda)
capi_set_library_flags(torch_capi_cuda)
capi_compile_together(torch_capi_cuda)
target_compile_options(torch_capi_cuda PRIVATE -O0)  # it only calls LibTorch
target_include_directories(torch_capi_cuda SYSTEM PRIVATE ${CAPI_NCCL_INCLUDE} ${CAPI_CUDA_INCLUDE})
if(CAPI_NCCL_INCLUDE)
  target_compile_definitions(torch_capi_cuda PRIVATE USE_C10D_NCCL)
endif()
target_link_libraries(torch_capi_cuda PRIVATE "${CAPI_TORCH_LIB}/libtorch_cuda.so" "${CAPI_TORCH_LIB}/libc10_cuda.so")
target_link_options(torch_capi_cuda PRIVATE
  "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map" LINKER:--no-undefined LINKER:-z,nodelete)
capi_libtorch_search_path("$ORIGIN" search_path)
capi_set_search_path(torch_capi_cuda ${search_path})
