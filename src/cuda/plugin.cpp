// libtorch_capi_cuda.so, which implements runtime/device/toolkit.h.
#include <ATen/cuda/CUDAContextLight.h>
#include <c10/core/DeviceGuard.h>
#include <c10/cuda/CUDACachingAllocator.h>
#include <c10/cuda/CUDAStream.h>

#include <string_view>
#include <torch/csrc/distributed/c10d/Backend.hpp>

#include "capi/version.h"
#include "cuda/recording.h"

#ifdef USE_C10D_NCCL
// The newest LibTorch has only its second backend for NCCL.
#if __has_include(<torch/csrc/distributed/c10d/ProcessGroupNCCL.hpp>)
#include <torch/csrc/distributed/c10d/ProcessGroupNCCL.hpp>
using Nccl = c10d::ProcessGroupNCCL;
#else
#include <torch/csrc/distributed/c10d/nccl2/ProcessGroupNCCL.hpp>
using Nccl = c10d::nccl2::ProcessGroupNCCL;
#endif
#endif

namespace capi::cuda {
namespace {

class Plugin final : public runtime::Toolkit {
 public:
  runtime::GpuProperties properties(at::Device device) const override {
    const cudaDeviceProp& found = *at::cuda::getDeviceProperties(device.index());
    return {found.name, found.major, found.minor};
  }

  void set_memory_fraction(at::Device device, double fraction) const override {
    const c10::DeviceGuard current(device);  // LibTorch takes a fraction of the current GPU's memory
    c10::cuda::CUDACachingAllocator::setMemoryFraction(fraction, device.index());
  }

  at::Stream from_native(void* stream, at::Device device) const override {
    return c10::cuda::getStreamFromExternal(static_cast<cudaStream_t>(stream), device.index());
  }

  void* to_native(at::Stream stream) const override { return c10::cuda::CUDAStream(stream).stream(); }

  std::unique_ptr<runtime::Recording> begin_capture(std::vector<at::Generator> generators) const override {
    return begin_recording(std::move(generators));
  }

#ifdef USE_C10D_NCCL
  bool has_nccl() const override { return true; }

  c10::intrusive_ptr<c10d::Backend> connect_nccl(const c10::intrusive_ptr<c10d::Store>& store, int rank, int size,
                                                 std::chrono::milliseconds timeout) const override {
    const at::Device device(at::kCUDA, c10::cuda::current_device());
    const auto options = Nccl::Options::create();
    options->timeout = timeout;
    c10::intrusive_ptr<c10d::Backend> backend = c10::make_intrusive<Nccl>(store, rank, size, options);
    backend->setBoundDeviceId(device);
    backend->eagerConnectSingleDevice(device);
    return backend;
  }
#else
  bool has_nccl() const override { return false; }

  c10::intrusive_ptr<c10d::Backend> connect_nccl(const c10::intrusive_ptr<c10d::Store>& /*store*/, int /*rank*/,
                                                 int /*size*/,
                                                 std::chrono::milliseconds /*timeout*/) const override {
    return nullptr;
  }
#endif
};

}  // namespace
}  // namespace capi::cuda

extern "C" [[gnu::visibility("default")]] capi::runtime::ToolkitEntry capi_cuda_toolkit;

const capi::runtime::Toolkit* capi_cuda_toolkit(const char* library_version, const char* libtorch_version) {
  static const auto* const plugin = new capi::cuda::Plugin;  // never destroyed, so that it serves during exit
  const bool fits = std::string_view(library_version) == CAPI_LIBRARY_VERSION &&
                    std::string_view(libtorch_version) == CAPI_LIBTORCH_VERSION;
  return fits ? plugin : nullptr;
}
