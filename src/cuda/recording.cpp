// A CUDA graph on LibTorch's class for it, with the clean-up that the class lacks after a failure.
#include "cuda/recording.h"

#include <ATen/core/CachingHostAllocator.h>
#include <ATen/cuda/CUDAContextLight.h>
#include <ATen/cuda/CUDAGeneratorImpl.h>
#include <ATen/cuda/CUDAGraph.h>
#include <c10/core/DeviceGuard.h>
#include <c10/core/InferenceMode.h>
#include <c10/core/StreamGuard.h>
#include <c10/cuda/CUDACachingAllocator.h>
#include <c10/util/FunctionRef.h>
#include <c10/util/ScopeExit.h>

#include <mutex>

namespace capi::cuda {
namespace {

template <class HostAllocator>
void leave_pinned_pool(HostAllocator* allocator, c10::MempoolId_t pool) {
  if constexpr (requires { allocator->end_allocate_to_pool(pool); }) {
    allocator->end_allocate_to_pool(pool);
    allocator->release_pool(pool);
  }
}

// Newer releases find the generators by themselves.
template <class Graph>
void announce(Graph& graph, const at::Generator& generator) {
  if constexpr (requires { graph.register_generator_state(generator); }) graph.register_generator_state(generator);
}

// For a step that has nobody to report to.
void quietly(c10::function_ref<void()> step) noexcept {
  struct : c10::WarningHandler {
    void process(const c10::Warning& /*warning*/) override {}
  } silence;
  const c10::WarningUtils::WarningHandlerGuard no_warnings(&silence);
  try {
    step();
  } catch (const std::exception&) {
    return;
  }
}

// A graph's creation and its destruction both change each generator's list of graphs, which has no lock.
std::mutex generator_lists;

class GraphRecording final : public runtime::Recording {
 public:
  explicit GraphRecording(std::vector<at::Generator> generators) : generators_(std::move(generators)) {}

  ~GraphRecording() override {
    const std::scoped_lock lock(generator_lists);
    quietly([&] {
      const c10::DeviceGuard current(stream_.device());
      graph_.reset();
    });
  }

  void begin() {
    const std::scoped_lock lock(generator_lists);
    const c10::InferenceMode any_mode_may_replay(false);  // the generators create tensors that each replay fills
    // cuBLAS keeps a workspace for each thread and stream. One allocated in the capture would keep the graph's
    // memory for ever. Only a warm-up can do the same for the thread of a backward pass.
    at::cuda::getCurrentCUDABlasHandle();
    at::cuda::getCUDABlasLtWorkspace();
    // Every random operator asks for the default generator, which cannot be created in a capture.
    at::cuda::detail::getDefaultCUDAGenerator(stream_.device_index());
    try {
      for (const at::Generator& generator : generators_) announce(*graph_, generator);
      // In the stricter mode, a finalizer that frees GPU memory on another thread would spoil the capture.
      or_leave_pool([&] { graph_->capture_begin(pool_, cudaStreamCaptureModeThreadLocal); });
    } catch (const c10::OutOfMemoryError&) {
      // The graph now lists a generator that does not list it, and its destructor would abort over that.
      static auto* const kept = new std::vector<std::unique_ptr<at::cuda::CUDAGraph>>;
      kept->push_back(std::move(graph_));
      throw;
    }
  }

  void end() override {
    auto recover = c10::make_scope_exit([&] { free_generators(); });
    end_capture();
    recover.release();
  }

  void abandon() noexcept override {
    quietly([&] { end(); });
  }

  void replay() override { graph_->replay(); }

 private:
  void end_capture() {
    const c10::StreamGuard current(stream_);
    or_leave_pool([&] { graph_->capture_end(); });
  }

  // After a failure LibTorch 2.11 leaves its allocators recording to the graph's pool, and pointing at the graph.
  void or_leave_pool(c10::function_ref<void()> step) const {
    auto undo = c10::make_scope_exit([&] {
      quietly([&] {
        c10::cuda::CUDACachingAllocator::endAllocateToPool(stream_.device_index(), pool_);
        c10::cuda::CUDACachingAllocator::releasePool(stream_.device_index(), pool_);
        leave_pinned_pool(at::getHostAllocator(at::kCUDA), pool_);
      });
    });
    step();
    undo.release();
  }

  // It also leaves the generators refusing to draw outside a capture, until one succeeds. An empty one does.
  void free_generators() const noexcept {
    quietly([&] {
      const c10::StreamGuard current(stream_);
      GraphRecording empty(generators_);
      empty.begin();
      empty.end_capture();
    });
  }

  const c10::cuda::CUDAStream stream_ = c10::cuda::getCurrentCUDAStream();
  const c10::MempoolId_t pool_ = at::cuda::graph_pool_handle();
  const std::vector<at::Generator> generators_;
  std::unique_ptr<at::cuda::CUDAGraph> graph_ = std::make_unique<at::cuda::CUDAGraph>();
};

}  // namespace

std::unique_ptr<runtime::Recording> begin_recording(std::vector<at::Generator> generators) {
  auto recording = std::make_unique<GraphRecording>(std::move(generators));
  recording->begin();
  return recording;
}

}  // namespace capi::cuda
