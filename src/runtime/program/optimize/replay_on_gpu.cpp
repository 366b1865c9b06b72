// Records a graph that runs wholly on one GPU as a CUDA graph, which inputs of the example's sizes then replay.
#include <c10/core/DeviceGuard.h>
#include <c10/core/StreamGuard.h>

#include <map>

#include "declared/device/cuda_graph.h"
#include "declared/device/event.h"
#include "declared/device/stream.h"
#include "runtime/base/gpu_capture.h"
#include "runtime/device/cuda_graph.h"
#include "runtime/device/event.h"
#include "runtime/program/optimize/passes.h"

namespace capi::runtime::program {
namespace {

// A recording cannot hold work on the CPU, or wait for a value.
bool can_be_recorded(const Draft& draft, const Node& node, at::Device device) {
  if (!node.bodies.empty() || (node.op && !node.target.starts_with("aten::"))) return false;
  const auto is_elsewhere = [&](Slot slot) {
    const Seen* const seen = draft.seen(Operand::in(slot));
    return seen != nullptr
               ? seen->device != device
               : draft.graph.slots[slot].kind != Kind::Tensor && node.op && !node.target.starts_with("aten::sym_");
  };
  if (std::ranges::any_of(result_slots(node), is_elsewhere)) return false;
  if (node.target != "aten::index.Tensor")
    return !node.op ||
           !(node.op->hasTag(at::Tag::dynamic_output_shape) || node.op->hasTag(at::Tag::data_dependent_output));
  return std::ranges::all_of(node.operands[1].items, [&](const Operand& index) {
    return draft.seen(index) == nullptr || draft.seen(index)->dtype == at::kLong;
  });
}

// Recordings that were captured on one stream share cuBLAS's workspace, and each has one set of tensors. So the
// runs on a GPU take turns, both on the host and on the device.
struct Turns {
  std::mutex mutex;
  Ref<Event> last_run = event_new(at::kCUDA, false);
};

Turns& turns_on(at::Device device) {
  static std::mutex mutex;
  static auto* const all = new std::map<at::DeviceIndex, Turns>;  // never destroyed, since the driver goes first
  const std::scoped_lock lock(mutex);
  return (*all)[device.index()];
}

class Replay {
 public:
  Replay(std::shared_ptr<const Graph> graph, Stack example, at::Device device)
      : executor_(std::move(graph)), inputs_(std::move(example)), device_(device), turns_(turns_on(device)) {
    const c10::DeviceGuard current(device_);
    for (c10::IValue& input : inputs_) input = input.toTensor().clone();
    // Libraries set themselves up at their first call, which cannot be recorded.
    std::ignore = executor_.run(inputs_);
    const c10::StreamGuard not_the_hosts(stream_default(device_));  // whose own work would share the workspace
    // A local, because an abandoned capture restores the stream that it found, and so must end before the guards.
    Ref<CudaGraph> recording = cuda_graph_begin();
    outputs_ = executor_.run(inputs_);
    cuda_graph_end(*recording);
    recording_ = std::move(recording);
  }

  // For before it is freed: the allocator knows nothing of the streams that have replayed on its tensors.
  void wait_for_runs() const noexcept {
    try {
      event_synchronize(*turns_.last_run);
    } catch (const std::exception&) {
      return;  // the GPU has failed, and runs nothing more
    }
  }

  void run(Stack& stack) {
    const auto has_same_sizes = [](const c10::IValue& a, const c10::IValue& b) {
      return a.toTensor().sizes() == b.toTensor().sizes();
    };
    // The host's own capture can hold the kernels, but not a replay.
    if (this_thread_captures_a_gpu() || !std::ranges::equal(stack, inputs_, has_same_sizes)) {
      stack = executor_.run(std::move(stack));
      return;
    }
    const std::scoped_lock lock(turns_.mutex);
    const c10::DeviceGuard current(device_);
    const at::Stream stream = stream_current(device_);
    stream_wait_event(stream, *turns_.last_run);
    for (size_t i = 0; i < stack.size(); ++i) inputs_[i].toTensor().copy_(stack[i].toTensor());
    cuda_graph_replay(*recording_);
    stack.clear();
    for (const c10::IValue& output : outputs_)
      stack.push_back(output.isTensor() ? output.toTensor().clone() : output);
    event_record(*turns_.last_run, stream);
  }

 private:
  Executor executor_;
  Stack inputs_;
  at::Device device_;
  Turns& turns_;
  Ref<CudaGraph> recording_;
  Stack outputs_;
};

// nullptr if an operator turns out to wait for the GPU, or there is no memory for the recording.
std::shared_ptr<Replay> try_to_record(const std::shared_ptr<const Graph>& graph, Stack example, at::Device device) {
  try {
    const std::shared_ptr<Replay> replay(new Replay(graph, std::move(example), device), [](Replay* unused) {
      unused->wait_for_runs();
      delete unused;
    });
    return {replay.get(),
            [held = replay](Replay* /*same*/) mutable { release_outside_gpu_capture(std::move(held)); }};
  } catch (const std::exception&) {
    return nullptr;
  }
}

}  // namespace

void replay_on_gpu(Draft& draft) {
  Graph& graph = draft.graph;
  const Seen* const first = graph.inputs.empty() ? nullptr : draft.seen(Operand::in(graph.inputs[0]));
  if (first == nullptr || !first->device.is_cuda() || toolkit_if_any() == nullptr) return;
  const Aliases aliases(graph);
  const auto is_plain_input = [&](Slot slot) {
    const Seen* const seen = draft.seen(Operand::in(slot));
    return seen != nullptr && seen->device == first->device && !aliases.is_written(slot);
  };
  if (!std::ranges::all_of(graph.inputs, is_plain_input)) return;
  if (!std::ranges::all_of(graph.nodes,
                           [&](const Node& node) { return can_be_recorded(draft, node, first->device); }))
    return;

  const auto body = std::make_shared<const Graph>(graph);
  const std::shared_ptr<Replay> replay = try_to_record(body, draft.example(), first->device);
  if (!replay) return;
  Node node{.target = "capi::replay", .kernel = [replay](Stack& stack) { replay->run(stack); }, .bodies = {body}};
  for (const Slot slot : graph.inputs) node.operands.push_back(Operand::in(slot));
  for (Operand& output : graph.outputs) {
    output = Operand::in(graph.add_slot("output_" + std::to_string(node.results.size()),
                                        output.is_slot() ? graph.slots[output.slot].kind : Kind::Int));
    node.results.push_back({{output.slot}});
  }
  graph.nodes = {std::move(node)};
}

}  // namespace capi::runtime::program
