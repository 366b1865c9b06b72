#include "runtime/cuda/toolkit.h"

#include <ATen/cuda/CUDAContextLight.h>
#include <ATen/cuda/CUDAGraph.h>
#include <c10/cuda/CUDACachingAllocator.h>
#include <c10/cuda/CUDAStream.h>

#include "runtime/devices.h"

namespace capi::runtime {
namespace {

class GraphCapture final : public Capture {
 public:
  // In the stricter mode, a finalizer that frees GPU memory on another thread would spoil the capture.
  GraphCapture() { graph_.capture_begin({0, 0}, cudaStreamCaptureModeThreadLocal); }
  void end() override { graph_.capture_end(); }
  void replay() override { graph_.replay(); }

 private:
  at::cuda::CUDAGraph graph_;
};

class Linked final : public Toolkit {
 public:
  GpuProperties properties(at::Device device) const override {
    const cudaDeviceProp& found = *at::cuda::getDeviceProperties(device.index());
    return {found.name, found.major, found.minor};
  }

  void set_memory_fraction(at::Device device, double fraction) const override {
    c10::cuda::CUDACachingAllocator::setMemoryFraction(fraction, device.index());
  }

  at::Stream from_native(void* stream, at::Device device) const override {
    return c10::cuda::getStreamFromExternal(static_cast<cudaStream_t>(stream), device.index());
  }

  void* to_native(at::Stream stream) const override { return c10::cuda::CUDAStream(stream).stream(); }

  std::unique_ptr<Capture> begin_capture() const override { return std::make_unique<GraphCapture>(); }
};

}  // namespace

const Toolkit* toolkit_if_any() {
  static const auto* const linked = new Linked;  // never destroyed, so that it serves during exit
  return linked;
}

const Toolkit& toolkit() {
  need_cuda();
  return *toolkit_if_any();
}

}  // namespace capi::runtime
