#include "runtime/device/toolkit.h"

#ifdef CAPI_HAS_TOOLKIT

#include <ATen/core/CachingHostAllocator.h>
#include <ATen/cuda/CUDAContextLight.h>
#include <ATen/cuda/CUDAGraph.h>
#include <c10/cuda/CUDACachingAllocator.h>
#include <c10/cuda/CUDAStream.h>
#include <c10/util/FunctionRef.h>
#include <c10/util/ScopeExit.h>

#include <mutex>

#include "runtime/base/devices.h"

namespace capi::runtime {
namespace {

template <class HostAllocator>
void leave_pinned_pool(HostAllocator* allocator, c10::MempoolId_t pool) {
  if constexpr (requires { allocator->end_allocate_to_pool(pool); }) {
    allocator->end_allocate_to_pool(pool);
    allocator->release_pool(pool);
  }
}

// A graph's making and its end both change the generator's list of graphs, which has no lock.
std::mutex generator_lists;

class GraphRecording final : public Recording {
 public:
  GraphRecording() {
    const std::scoped_lock lock(generator_lists);
    auto graph = std::make_unique<at::cuda::CUDAGraph>();
    // In the stricter mode, a finalizer that frees GPU memory on another thread would spoil the capture.
    or_leave_pool([&] { graph->capture_begin(pool_, cudaStreamCaptureModeThreadLocal); });
    graph_ = std::move(graph);
  }

  ~GraphRecording() override {
    const std::scoped_lock lock(generator_lists);
    graph_.reset();
  }

  void end() override {
    or_leave_pool([&] { graph_->capture_end(); });
  }

  void replay() override { graph_->replay(); }

 private:
  // After a failure LibTorch 2.11 leaves its allocators recording to the graph's pool, and pointing at the graph.
  void or_leave_pool(c10::function_ref<void()> step) const {
    auto undo = c10::make_scope_exit([&] {
      try {
        c10::cuda::CUDACachingAllocator::endAllocateToPool(device_, pool_);
        c10::cuda::CUDACachingAllocator::releasePool(device_, pool_);
        leave_pinned_pool(at::getHostAllocator(at::kCUDA), pool_);
      } catch (const std::exception&) {
        return;  // they were not recording
      }
    });
    step();
    undo.release();
  }

  const c10::DeviceIndex device_ = c10::cuda::current_device();
  const c10::MempoolId_t pool_ = at::cuda::graph_pool_handle();
  std::unique_ptr<at::cuda::CUDAGraph> graph_;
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

  std::unique_ptr<Recording> begin_capture() const override { return std::make_unique<GraphRecording>(); }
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

#else

#include <ATen/detail/CUDAHooksInterface.h>

#include "process/cuda_presence.h"
#include "runtime/base/refusals.h"

namespace capi::runtime {

const Toolkit* toolkit_if_any() { return nullptr; }

const Toolkit& toolkit() {
  if (!at::detail::getCUDAHooks().isBuilt()) throw Unsupported(why_no_cuda());
  const std::string besides = gpu_count() == 0 ? c10::str("; and ", why_no_cuda()) : "";
  throw Unsupported("this needs the CUDA Toolkit, and torch-capi was built without it" + besides);
}

}  // namespace capi::runtime

#endif
