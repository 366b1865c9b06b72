#include "declared/cuda_graph.h"

#include <c10/util/ScopeExit.h>

#include "declared/cuda.h"
#include "declared/modes.h"
#include "declared/stream.h"
#include "runtime/cuda_graph.h"
#include "runtime/refusals.h"
#include "runtime/thread_modes.h"

namespace capi::runtime {

Ref<CudaGraph> cuda_graph_begin() {
  const Toolkit& cuda = toolkit();
  // So that the capture depends on no earlier work. Within another capture this fails, as it should.
  cuda_synchronize(std::nullopt);
  auto graph = c10::make_intrusive<CudaGraph>();
  const at::Stream current = stream_current(at::kCUDA);
  graph->mode = mode_enter_stream(current == stream_default(at::kCUDA) ? stream_new(at::kCUDA, false) : current);
  auto undo = c10::make_scope_exit([&] { mode_leave(graph->mode); });
  graph->capture = cuda.begin_capture();
  undo.release();
  graph->capturing = graph;
  return graph;
}

void cuda_graph_end(CudaGraph& self) {
  const std::scoped_lock lock(self.mutex);
  if (!self.capturing) throw InvalidArgument("self", "has ended already");
  if (open_modes().empty() || open_modes().back().number != self.mode) {
    throw InvalidArgument("self",
                          "began on another thread or in another context, or a mode entered since is still open");
  }
  self.capturing.reset();
  const auto leave = c10::make_scope_exit([&] { mode_leave(self.mode); });
  std::unique_ptr<Capture> capture = std::move(self.capture);
  capture->end();
  self.capture = std::move(capture);
}

void cuda_graph_replay(CudaGraph& self) {
  const std::scoped_lock lock(self.mutex);
  if (self.capturing) throw InvalidArgument("self", "is still capturing; call cuda_graph_end");
  if (!self.capture) throw InvalidArgument("self", "holds nothing, since its capture failed");
  self.capture->replay();
}

}  // namespace capi::runtime
