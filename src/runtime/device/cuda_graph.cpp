#include "declared/device/cuda_graph.h"

#include <c10/util/ScopeExit.h>

#include <map>

#include "declared/base/mode_stack.h"
#include "declared/device/cuda.h"
#include "declared/device/cuda_memory.h"
#include "declared/device/device_modes.h"
#include "declared/device/stream.h"
#include "runtime/base/bound_modes.h"
#include "runtime/base/gpu_capture.h"
#include "runtime/base/refusals.h"
#include "runtime/device/cuda_graph.h"
#include "runtime/device/gpu_random.h"

namespace capi::runtime {
namespace {

// Only the thread that has claimed the capture uses these.
struct Captures {
  std::unique_ptr<Recording> open;
  std::map<at::DeviceIndex, at::Stream> streams;
};

Captures& captures() {
  static auto* const all = new Captures;  // never destroyed, so that it serves during exit
  return *all;
}

// The default stream cannot be captured. One other serves each time, because cuBLAS keeps a workspace for every
// stream that it has run on.
at::Stream stream_to_capture() {
  const at::Stream current = stream_current(at::kCUDA);
  if (current != stream_default(at::kCUDA)) return current;
  std::map<at::DeviceIndex, at::Stream>& streams = captures().streams;
  if (!streams.contains(current.device_index()))
    streams.emplace(current.device_index(), stream_new(at::kCUDA, false));
  return streams.at(current.device_index());
}

void abandon_capture() noexcept {
  if (const std::unique_ptr<Recording> recording = std::move(captures().open)) recording->abandon();
  finish_gpu_capture();
}

}  // namespace

CudaGraph::~CudaGraph() {
  if (mode != 0) abandon_mode(mode);
  release_outside_gpu_capture(std::move(recording));
}

Ref<CudaGraph> cuda_graph_begin() {
  const Toolkit& cuda = toolkit();
  static std::mutex one_at_a_time;  // waiting for the GPU would spoil a capture that began meanwhile
  const std::scoped_lock lock(one_at_a_time);
  const auto refuse = [] { throw Unsupported("another capture is in progress in this process"); };
  if (gpu_capture_is_in_progress()) refuse();
  cuda_synchronize(std::nullopt);  // so that the capture depends on no earlier work
  cuda_memory_trim();              // the graph's memory is apart from the cache, and cannot take from it later
  auto graph = c10::make_intrusive<CudaGraph>();
  if (!claim_gpu_capture()) refuse();
  auto undo = c10::make_scope_exit([&] {
    abandon_capture();
    if (graph->mode != 0) mode_leave(graph->mode);
  });
  const at::Stream stream = stream_to_capture();
  graph->mode = mode_enter_stream(stream);
  captures().open = cuda.begin_capture(tracked_generators(stream.device()));
  bind_mode([] { abandon_capture(); });
  undo.release();
  return graph;
}

void cuda_graph_end(CudaGraph& self) {
  const std::scoped_lock lock(self.mutex);
  if (self.mode == 0) throw InvalidArgument("self", "has ended already");
  unbind_mode(self.mode);
  const auto finish = c10::make_scope_exit([&] {
    mode_leave(std::exchange(self.mode, 0));
    finish_gpu_capture();
  });
  std::unique_ptr<Recording> recording = std::move(captures().open);
  recording->end();
  self.recording = std::move(recording);
}

void cuda_graph_replay(CudaGraph& self) {
  const std::scoped_lock lock(self.mutex);
  if (self.mode != 0) {
    refuse_if_abandoned(self.mode);
    throw InvalidArgument("self", "is still capturing; call cuda_graph_end");
  }
  if (!self.recording) throw InvalidArgument("self", "holds nothing, since its capture failed");
  if (this_thread_captures_a_gpu()) throw Unsupported("a graph cannot be replayed during the capture of another");
  self.recording->replay();
}

}  // namespace capi::runtime
