#include "declared/device/cuda_graph.h"

#include <c10/util/ScopeExit.h>

#include "declared/base/mode_stack.h"
#include "declared/device/cuda.h"
#include "declared/device/device_modes.h"
#include "declared/device/stream.h"
#include "runtime/base/refusals.h"
#include "runtime/base/thread_modes.h"
#include "runtime/device/cuda_graph.h"

namespace capi::runtime {
namespace {

// LibTorch's random generators can follow only one at a time.
std::atomic<bool> a_capture_is_open{false};

}  // namespace

Ref<CudaGraph> cuda_graph_begin() {
  const Toolkit& cuda = toolkit();
  if (a_capture_is_open.exchange(true)) throw Unsupported("another capture is in progress in this process");
  auto give_up = c10::make_scope_exit([] { a_capture_is_open = false; });
  cuda_synchronize(std::nullopt);  // so that the capture depends on no earlier work
  auto graph = c10::make_intrusive<CudaGraph>();
  const at::Stream current = stream_current(at::kCUDA);
  graph->mode = mode_enter_stream(current == stream_default(at::kCUDA) ? stream_new(at::kCUDA, false) : current);
  auto undo = c10::make_scope_exit([&] { mode_leave(graph->mode); });
  graph->capture = cuda.begin_capture();
  undo.release();
  give_up.release();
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
  const auto leave = c10::make_scope_exit([&] {
    a_capture_is_open = false;
    mode_leave(self.mode);
  });
  std::unique_ptr<Recording> capture = std::move(self.capture);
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
