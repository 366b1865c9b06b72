// The functions of cuBLAS that need a device. The real library serves the rest, such as descriptors. Arguments that
// are not needed here are left out, and 0 is success.
#include "device/stand_in/machine.h"

using namespace stand_in;

namespace {

struct Handle {
  cudaStream_t stream = nullptr;
};

int launch(cudaStream_t stream) {
  return enter(Needs::Context, [&] { return queue("launch", stream); });
}

}  // namespace

#define NOTHING(name) \
  int name() { return 0; }
#define KERNEL(name) \
  int name(void* handle) { return launch(static_cast<Handle*>(handle)->stream); }
#define KERNELS(name) KERNEL(cublasS##name) KERNEL(cublasD##name) KERNEL(cublasC##name) KERNEL(cublasZ##name)

extern "C" {

// It allocates device memory, and so cannot be part of a capture.
int cublasCreate_v2(void** handle) {
  return enter(Needs::NoCapture, [&] { *handle = new Handle; });
}

int cublasLtCreate(void** handle) { return cublasCreate_v2(handle); }

int cublasDestroy_v2(void* handle) {
  delete static_cast<Handle*>(handle);
  return 0;
}

int cublasLtDestroy(void* handle) { return cublasDestroy_v2(handle); }

int cublasSetStream_v2(void* handle, cudaStream_t stream) {
  static_cast<Handle*>(handle)->stream = stream;
  return 0;
}

using Any = const void*;

int cublasLtMatmulAlgoGetHeuristic(Any, Any, Any, Any, Any, Any, Any, int /*wanted*/, Any, int* found) {
  *found = 1;
  return 0;
}

int cublasLtMatmul(Any, Any, Any, Any, Any, Any, Any, Any, Any, Any, Any, Any, Any, Any, size_t /*workspace_bytes*/,
                   cudaStream_t stream) {
  return launch(stream);
}

NOTHING(cublasSetWorkspace_v2)
NOTHING(cublasGetMathMode)
NOTHING(cublasSetMathMode)
NOTHING(cublasGetPointerMode_v2)
NOTHING(cublasSetPointerMode_v2)

KERNELS(gemm_v2)
KERNELS(gemv_v2)
KERNELS(gemmStridedBatched)
KERNELS(trsm_v2)
KERNELS(trsmBatched)
KERNELS(gelsBatched)
KERNELS(geqrfBatched)
KERNELS(getrfBatched)
KERNELS(getrsBatched)
KERNEL(cublasGemmEx)
KERNEL(cublasGemmStridedBatchedEx)
KERNEL(cublasSgemmEx)
KERNEL(cublasDotEx)
KERNEL(cublasSdot_v2)
KERNEL(cublasDdot_v2)
KERNEL(cublasCdotc_v2)
KERNEL(cublasCdotu_v2)
KERNEL(cublasZdotc_v2)
KERNEL(cublasZdotu_v2)

}  // extern "C"
