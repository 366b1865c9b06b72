#include "declared/device/cuda_graph.h"

#include "runtime/base/gpu_capture.h"
#include "runtime/base/refusals.h"
#include "runtime/base/thread_modes.h"
#include "runtime/device/cuda_graph.h"
#include "runtime/device/open_capture.h"

namespace capi::runtime {
namespace {

void refuse_if_abandoned(const CudaGraph& graph) {
  if (graph.mode == 0 || capture_is_open(graph.mode)) return;
  throw InvalidArgument("self", "was abandoned, since the thread, context or callback that began it ended first");
}

}  // namespace

CudaGraph::~CudaGraph() {
  if (mode != 0) abandon_open_capture(mode);
  release_outside_gpu_capture(std::move(recording));
}

Ref<CudaGraph> cuda_graph_begin() {
  auto graph = c10::make_intrusive<CudaGraph>();
  graph->mode = begin_open_capture();
  return graph;
}

void cuda_graph_end(CudaGraph& self) {
  const std::scoped_lock lock(self.mutex);
  if (self.mode == 0) throw InvalidArgument("self", "has ended already");
  refuse_if_abandoned(self);
  if (!this_thread_captures_a_gpu() || open_modes().empty() || open_modes().back().number != self.mode) {
    throw InvalidArgument("self",
                          "began on another thread or in another context, or a mode entered since is still open");
  }
  self.mode = 0;
  self.recording = end_open_capture();
}

void cuda_graph_replay(CudaGraph& self) {
  const std::scoped_lock lock(self.mutex);
  refuse_if_abandoned(self);
  if (self.mode != 0) throw InvalidArgument("self", "is still capturing; call cuda_graph_end");
  if (!self.recording) throw InvalidArgument("self", "holds nothing, since its capture failed");
  if (this_thread_captures_a_gpu()) throw Unsupported("a graph cannot be replayed during the capture of another");
  self.recording->replay();
}

}  // namespace capi::runtime
