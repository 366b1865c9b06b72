// Launching kernels, which do nothing: those that nvcc compiled, and those that NVRTC compiles at run time.
#include <cuda.h>

#include "device/stand_in/machine.h"

using namespace stand_in;

namespace {

struct Configuration {
  dim3 grid;
  dim3 block;
  size_t shared_bytes;
  cudaStream_t stream;
};

thread_local Configuration pushed;

cudaError_t launch(dim3 grid, cudaStream_t stream) {
  return enter(Needs::Context, [&] {
    return grid.x == 0 || grid.y == 0 || grid.z == 0 ? cudaErrorInvalidConfiguration : queue("launch", stream);
  });
}

}  // namespace

// The code that nvcc generates calls these. Arguments that are not needed here are left out.
extern "C" {

void** __cudaRegisterFatBinary() {
  static void* module = nullptr;
  return &module;
}

void __cudaRegisterFatBinaryEnd() {}
void __cudaUnregisterFatBinary() {}
void __cudaRegisterFunction() {}
void __cudaRegisterVar() {}

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes, cudaStream_t stream) {
  pushed = {grid, block, shared_bytes, stream};
  return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, size_t* shared_bytes, cudaStream_t* stream) {
  std::tie(*grid, *block, *shared_bytes, *stream) =
      std::tie(pushed.grid, pushed.block, pushed.shared_bytes, pushed.stream);
  return cudaSuccess;
}

cudaError_t __cudaGetKernel(const void** kernel, const void* function) {
  *kernel = function;
  return cudaSuccess;
}

cudaError_t __cudaLaunchKernel(const void* /*kernel*/, dim3 grid, dim3 /*block*/, void** /*arguments*/,
                               size_t /*shared_bytes*/, cudaStream_t stream) {
  return launch(grid, stream);
}

}  // extern "C"

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* how, const void* /*kernel*/, void** /*arguments*/) {
  return launch(how->gridDim, how->stream);
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* /*kernel*/) {
  return enter(Needs::Context, [&] {
    *attributes = {};
    attributes->ptxVersion = attributes->binaryVersion = 90;
    attributes->maxThreadsPerBlock = 1024;
  });
}

cudaError_t cudaFuncSetAttribute(const void* /*kernel*/, cudaFuncAttribute /*which*/, int /*value*/) {
  return enter(Needs::Context, [] {});
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, const void* /*kernel*/,
                                                                   int /*block_size*/, size_t /*shared_bytes*/,
                                                                   unsigned /*flags*/) {
  return enter(Needs::Context, [&] { *blocks = 1; });
}

CUresult cuModuleLoadData(CUmodule* module, const void* /*image*/) {
  *module = new_handle<CUmodule>();
  return CUDA_SUCCESS;
}

CUresult cuModuleGetFunction(CUfunction* function, CUmodule /*module*/, const char* /*name*/) {
  *function = new_handle<CUfunction>();
  return CUDA_SUCCESS;
}

CUresult cuLaunchKernel(CUfunction /*function*/, unsigned x, unsigned y, unsigned z, unsigned /*block_x*/,
                        unsigned /*block_y*/, unsigned /*block_z*/, unsigned /*shared_bytes*/, CUstream stream,
                        void** /*arguments*/, void** /*extra*/) {
  return static_cast<CUresult>(launch({x, y, z}, stream));
}
