// Counting, choosing and describing the devices, through the runtime and through the driver.
#include <cuda.h>
#include <dlfcn.h>
#include <unistd.h>

#include <cstdio>
#include <utility>

#include "device/stand_in/machine.h"

using namespace stand_in;

namespace {

constexpr const char* kName = "Stand-in, not a GPU";

// LibTorch sizes its launches by these. They are those of compute capability 9.0.
cudaDeviceProp properties() {
  cudaDeviceProp all{};
  std::snprintf(all.name, sizeof all.name, "%s", kName);
  all.major = 9;
  all.totalGlobalMem = kDeviceBytes;
  all.multiProcessorCount = 128;
  all.warpSize = 32;
  all.maxThreadsPerBlock = all.maxThreadsDim[0] = all.maxThreadsDim[1] = 1024;
  all.maxThreadsDim[2] = 64;
  all.maxThreadsPerMultiProcessor = 2048;
  all.maxBlocksPerMultiProcessor = 32;
  all.maxGridSize[0] = INT32_MAX;
  all.maxGridSize[1] = all.maxGridSize[2] = UINT16_MAX;
  all.regsPerBlock = all.regsPerMultiprocessor = 64 << 10;
  all.sharedMemPerBlock = 48 << 10;
  all.sharedMemPerBlockOptin = 227 << 10;
  all.sharedMemPerMultiprocessor = 228 << 10;
  return all;
}

int attribute(cudaDeviceAttr which) {
  const cudaDeviceProp all = properties();
  switch (which) {
    case cudaDevAttrComputeCapabilityMajor: return all.major;
    case cudaDevAttrComputeCapabilityMinor: return all.minor;
    case cudaDevAttrMultiProcessorCount: return all.multiProcessorCount;
    case cudaDevAttrWarpSize: return all.warpSize;
    case cudaDevAttrMaxGridDimX: return all.maxGridSize[0];
    case cudaDevAttrMaxSharedMemoryPerBlock: return static_cast<int>(all.sharedMemPerBlock);
    case cudaDevAttrMaxSharedMemoryPerBlockOptin: return static_cast<int>(all.sharedMemPerBlockOptin);
    default: return all.maxThreadsPerBlock;
  }
}

// Unlike the runtime, the driver does not start by itself.
template <class Body>
CUresult once_started(Body body) {
  const std::scoped_lock lock(machine().mutex);
  if (machine().started_in != getpid()) return CUDA_ERROR_NOT_INITIALIZED;
  body();
  return CUDA_SUCCESS;
}

CUresult not_supported() { return CUDA_ERROR_NOT_SUPPORTED; }

}  // namespace

cudaError_t cudaGetLastError() { return std::exchange(this_thread().last_error, cudaSuccess); }

cudaError_t cudaPeekAtLastError() { return this_thread().last_error; }

cudaError_t cudaDriverGetVersion(int* version) {
  *version = CUDART_VERSION;
  return cudaSuccess;
}

cudaError_t cudaRuntimeGetVersion(int* version) { return cudaDriverGetVersion(version); }

cudaError_t cudaGetDeviceCount(int* count) {
  return enter(Needs::Driver, [&] { *count = kDevices; });
}

cudaError_t cudaGetDevice(int* device) {
  return enter(Needs::Driver, [&] { *device = this_thread().device; });
}

// Since CUDA 12 this creates the context at once.
cudaError_t cudaSetDevice(int device) {
  return enter(Needs::Driver, [&] {
    if (device < 0 || device >= kDevices) return cudaErrorInvalidDevice;
    this_thread().device = device;
    return provide(Needs::Context);
  });
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* result, int /*device*/) {
  return enter(Needs::Driver, [&] { *result = properties(); });
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr which, int /*device*/) {
  return enter(Needs::Driver, [&] { *value = attribute(which); });
}

cudaError_t cudaDeviceCanAccessPeer(int* can, int /*device*/, int /*peer*/) {
  return enter(Needs::Driver, [&] { *can = 0; });
}

cudaError_t cudaDeviceGetPCIBusId(char* text, int size, int device) {
  return enter(Needs::Driver, [&] { std::snprintf(text, size, "0000:%02x:00.0", device); });
}

// LibTorch looks up all the driver's functions at once, and insists on finding each.
cudaError_t cudaGetDriverEntryPointByVersion(const char* name, void** function, unsigned /*version*/,
                                             unsigned long long /*flags*/,
                                             cudaDriverEntryPointQueryResult* status) {
  *function = dlsym(RTLD_DEFAULT, name);
  if (*function == nullptr) *function = reinterpret_cast<void*>(not_supported);
  if (status != nullptr) *status = cudaDriverEntryPointSuccess;
  return cudaSuccess;
}

CUresult cuInit(unsigned /*flags*/) {
  return static_cast<CUresult>(enter(Needs::Driver, [] {}));
}

CUresult cuDriverGetVersion(int* version) { return static_cast<CUresult>(cudaDriverGetVersion(version)); }

// With this refused, the copies of the runtime inside cuDNN and others give up cleanly.
CUresult cuGetExportTable(const void** /*table*/, const CUuuid* /*id*/) { return CUDA_ERROR_NOT_FOUND; }

CUresult cuDeviceGetCount(int* count) {
  return once_started([&] { *count = kDevices; });
}

CUresult cuDeviceGetName(char* name, int size, CUdevice /*device*/) {
  return once_started([&] { std::snprintf(name, size, "%s", kName); });
}

CUresult cuDeviceComputeCapability(int* major, int* minor, CUdevice /*device*/) {
  return once_started([&] { std::tie(*major, *minor) = std::pair(properties().major, properties().minor); });
}

CUresult cuDevicePrimaryCtxGetState(CUdevice device, unsigned* flags, int* active) {
  return once_started([&] { std::tie(*flags, *active) = std::pair(0, has_context(device) ? 1 : 0); });
}

CUresult cuCtxGetCurrent(CUcontext* context) {
  static auto* const any = new_handle<CUcontext>();
  return once_started([&] { *context = any; });
}

CUresult cuCtxGetDevice(CUdevice* device) {
  return once_started([&] { *device = this_thread().device; });
}
