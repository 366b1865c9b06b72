#include "declared/distributed/collectives.h"

#include <ATen/ops/view_as_real.h>
#include <c10/core/InferenceMode.h>
#include <torch/csrc/distributed/c10d/Backend.hpp>

#include <algorithm>
#include <unordered_set>

#include "runtime/base/refusals.h"
#include "runtime/distributed/process_group.h"
#include "runtime/distributed/staging.h"

namespace capi::runtime {
namespace {

using Started = c10::intrusive_ptr<c10d::Work>;
using Tensors = std::vector<at::Tensor>;

// What an operation writes to. With no tensor it writes nothing.
struct Target {
  at::Tensor tensor{};
  at::Tensor block{};
  int64_t divisor = 1;

  [[nodiscard]] bool is_inference() const { return block.defined() && block.is_inference(); }

  void complete() const {
    if (!tensor.defined()) return;
    const c10::InferenceMode mode(is_inference());
    if (divisor != 1) block.div_(divisor);
    write_back(block, tensor);
  }
};

Target target_of(const ProcessGroup& group, const at::Tensor& tensor, const char* argument) {
  need_writable(tensor, argument);
  // Detached, so that what the host does to the tensor's shape meanwhile does not reach it.
  return {tensor.detach(), as_block(tensor, group.device)};
}

at::Tensor source_of(const ProcessGroup& group, const at::Tensor& tensor, const char* argument) {
  need_readable(tensor, argument);
  return as_block(tensor, group.device);
}

Ref<Work> start_all(ProcessGroup& group, const std::vector<Target>& targets,
                    const std::function<std::vector<Started>(c10d::Backend&)>& operations) {
  auto work = c10::make_intrusive<Work>();
  work->group = share(group);
  work->pending = group.start([&](c10d::Backend& backend) {
    const std::vector<Started> started = operations(backend);
    // The wait may come in another mode than the start did.
    const auto wait = [started, inference = std::ranges::any_of(targets, &Target::is_inference)] {
      const c10::InferenceMode mode(inference);
      for (const Started& one : started) one->wait();
    };
    const auto is_over = [started] {
      return std::ranges::all_of(started, [](const Started& one) { return one->isCompleted(); });
    };
    const auto complete = [targets] { std::ranges::for_each(targets, &Target::complete); };
    return Pending{wait, std::make_shared<std::function<bool()>>(is_over), complete};
  });
  return work;
}

Ref<Work> start(ProcessGroup& group, const Target& target,
                const std::function<Started(c10d::Backend&)>& operation) {
  return start_all(group, {target}, [&](c10d::Backend& backend) { return std::vector{operation(backend)}; });
}

// Moving data needs no kernel for its dtype.
at::Tensor bytes_of(const at::Tensor& block) { return block.view(at::kByte); }

at::Tensor real_numbers_of(const at::Tensor& block) {
  return block.is_complex() ? at::view_as_real(block).flatten() : block;
}

// Gloo has no average, so there the target is divided afterwards.
c10d::ReduceOp reduction(const ProcessGroup& group, ReduceOp op, Target& target, const char* argument) {
  constexpr std::array kDtypes = {at::kFloat, at::kDouble, at::kHalf, at::kBFloat16,
                                  at::kByte,  at::kChar,   at::kInt,  at::kLong};
  const at::ScalarType dtype = target.block.scalar_type();
  const auto name = c10::getDtypeNames(dtype).first;
  if (std::ranges::count(kDtypes, c10::toRealValueType(dtype)) == 0) {
    throw InvalidArgument(argument, "holds ", name, ", which c10d cannot reduce");
  }
  const bool integers = c10::isIntegralType(dtype, false);
  if (op == ReduceOp::Average ? integers : op != ReduceOp::Sum && c10::isComplexType(dtype)) {
    throw InvalidArgument("op", "has no meaning for ", name);
  }
  switch (op) {
    case ReduceOp::Product: return c10d::ReduceOp::PRODUCT;
    case ReduceOp::Min: return c10d::ReduceOp::MIN;
    case ReduceOp::Max: return c10d::ReduceOp::MAX;
    case ReduceOp::Average:
      if (group.device.is_cuda()) return c10d::ReduceOp::AVG;
      target.divisor = group.size;
      return c10d::ReduceOp::SUM;
    default: return c10d::ReduceOp::SUM;
  }
}

struct Channel {
  Channel(const ProcessGroup& group, int64_t other, int64_t label, const char* argument = "peer")
      : peer(rank_in(group, other, argument)), tag(static_cast<int>(label)) {
    if (other == group.rank) throw InvalidArgument(argument, "is this rank itself");
    const int most = group.device.is_cuda() ? 0 : std::numeric_limits<int>::max();
    if (label < 0 || label > most) throw InvalidArgument("tag", "is ", label, ", not from 0 to ", most);
  }

  int peer;
  int tag;
};

std::vector<Channel> channels(const ProcessGroup& group, at::IntArrayRef peers, int64_t tag, const char* argument,
                              at::TensorList tensors) {
  if (peers.size() != tensors.size())
    throw InvalidArgument(argument, "has ", peers.size(), " ranks for ", tensors.size(), " tensors");
  std::vector<Channel> all;
  for (const int64_t peer : peers) all.emplace_back(group, peer, tag, argument);
  return all;
}

// NCCL runs a group's operations in order, so a send would wait for ever for a receive that comes after the peer's
// own send. Those that are coalesced run together.
std::vector<Started> together(c10d::Backend& backend, const std::function<std::vector<Started>()>& operations) {
  if (!backend.supportsCoalescing()) return operations();
  backend.startCoalescing();
  try {
    operations();
  } catch (const std::exception&) {
    backend.endCoalescing();
    throw;
  }
  return {backend.endCoalescing()};
}

void need_a_part_for_each_rank(const ProcessGroup& group, const at::Tensor& whole, const char* argument,
                               const at::Tensor& part) {
  if (whole.dtype() == part.dtype() && whole.numel() == part.numel() * group.size) return;
  throw InvalidArgument(argument, "has ", whole.numel(), " elements of ", whole.dtype(), ", not ", group.size,
                        " times ", part.numel(), " of ", part.dtype());
}

}  // namespace

Ref<Work> process_group_all_reduce_async(ProcessGroup& self, const at::Tensor& tensor, ReduceOp op) {
  Target target = target_of(self, tensor, "tensor");
  c10d::AllreduceOptions options;
  options.reduceOp = reduction(self, op, target, "tensor");
  Tensors blocks{real_numbers_of(target.block)};
  return start(self, target, [&](c10d::Backend& backend) { return backend.allreduce(blocks, options); });
}

Ref<Work> process_group_broadcast_async(ProcessGroup& self, const at::Tensor& tensor, int64_t root) {
  c10d::BroadcastOptions options;
  options.rootRank = rank_in(self, root, "root");
  const Target target = root == self.rank ? Target() : target_of(self, tensor, "tensor");
  Tensors blocks{bytes_of(root == self.rank ? source_of(self, tensor, "tensor") : target.block)};
  return start(self, target, [&](c10d::Backend& backend) { return backend.broadcast(blocks, options); });
}

Ref<Work> process_group_all_gather_async(ProcessGroup& self, const at::Tensor& output, const at::Tensor& input) {
  const Target target = target_of(self, output, "output");
  at::Tensor part = bytes_of(source_of(self, input, "input"));
  need_a_part_for_each_rank(self, output, "output", input);
  at::Tensor whole = bytes_of(target.block);
  return start(self, target, [&](c10d::Backend& backend) { return backend._allgather_base(whole, part); });
}

Ref<Work> process_group_reduce_scatter_async(ProcessGroup& self, const at::Tensor& output, const at::Tensor& input,
                                             ReduceOp op) {
  Target target = target_of(self, output, "output");
  at::Tensor whole = real_numbers_of(source_of(self, input, "input"));
  need_a_part_for_each_rank(self, input, "input", output);
  c10d::ReduceScatterOptions options;
  options.reduceOp = reduction(self, op, target, "output");
  at::Tensor part = real_numbers_of(target.block);
  return start(self, target,
               [&](c10d::Backend& backend) { return backend._reduce_scatter_base(part, whole, options); });
}

Ref<Work> process_group_send_async(ProcessGroup& self, const at::Tensor& tensor, int64_t peer, int64_t tag) {
  const Channel to(self, peer, tag);
  Tensors blocks{bytes_of(source_of(self, tensor, "tensor"))};
  return start(self, {}, [&](c10d::Backend& backend) { return backend.send(blocks, to.peer, to.tag); });
}

Ref<Work> process_group_receive_async(ProcessGroup& self, const at::Tensor& tensor, int64_t peer, int64_t tag) {
  const Channel from(self, peer, tag);
  const Target target = target_of(self, tensor, "tensor");
  Tensors blocks{bytes_of(target.block)};
  return start(self, target, [&](c10d::Backend& backend) { return backend.recv(blocks, from.peer, from.tag); });
}

Ref<Work> process_group_send_receive_async(ProcessGroup& self, at::TensorList sends, at::IntArrayRef send_peers,
                                           at::TensorList receives, at::IntArrayRef receive_peers, int64_t tag) {
  const std::vector<Channel> to = channels(self, send_peers, tag, "send_peers", sends);
  const std::vector<Channel> from = channels(self, receive_peers, tag, "receive_peers", receives);
  std::vector<Target> targets;
  std::vector<Tensors> blocks;
  for (const at::Tensor& tensor : sends) blocks.push_back({bytes_of(source_of(self, tensor, "sends"))});
  for (const at::Tensor& tensor : receives)
    blocks.push_back({bytes_of(targets.emplace_back(target_of(self, tensor, "receives")).block)});
  std::unordered_set<const void*> used;
  for (size_t i = 0; i < blocks.size(); ++i) {
    const at::Tensor& block = blocks[i][0];
    if (!used.insert(block.const_data_ptr()).second && i >= sends.size() && block.numel() > 0)
      throw InvalidArgument("receives", "has a tensor that another of the transfers also uses");
  }
  // NCCL does not keep the tensors of coalesced transfers alive.
  for (size_t i = 0; i < sends.size(); ++i) targets.push_back({.block = blocks[i][0]});
  return start_all(self, targets, [&](c10d::Backend& backend) {
    if (blocks.empty()) return std::vector<Started>();
    return together(backend, [&] {
      std::vector<Started> started;
      started.reserve(blocks.size());
      for (const Channel& one : to) started.push_back(backend.send(blocks[started.size()], one.peer, one.tag));
      for (const Channel& one : from) started.push_back(backend.recv(blocks[started.size()], one.peer, one.tag));
      return started;
    });
  });
}

Ref<Work> process_group_barrier_async(ProcessGroup& self) {
  c10d::BarrierOptions options;
  if (self.device.is_cuda()) options.device_ids = {self.device.index()};
  return start(self, {}, [&](c10d::Backend& backend) { return backend.barrier(options); });
}

void process_group_all_reduce(ProcessGroup& self, const at::Tensor& tensor, ReduceOp op) {
  process_group_all_reduce_async(self, tensor, op)->wait();
}

void process_group_broadcast(ProcessGroup& self, const at::Tensor& tensor, int64_t root) {
  process_group_broadcast_async(self, tensor, root)->wait();
}

void process_group_all_gather(ProcessGroup& self, const at::Tensor& output, const at::Tensor& input) {
  process_group_all_gather_async(self, output, input)->wait();
}

void process_group_reduce_scatter(ProcessGroup& self, const at::Tensor& output, const at::Tensor& input,
                                  ReduceOp op) {
  process_group_reduce_scatter_async(self, output, input, op)->wait();
}

void process_group_send(ProcessGroup& self, const at::Tensor& tensor, int64_t peer, int64_t tag) {
  process_group_send_async(self, tensor, peer, tag)->wait();
}

void process_group_receive(ProcessGroup& self, const at::Tensor& tensor, int64_t peer, int64_t tag) {
  process_group_receive_async(self, tensor, peer, tag)->wait();
}

void process_group_send_receive(ProcessGroup& self, at::TensorList sends, at::IntArrayRef send_peers,
                                at::TensorList receives, at::IntArrayRef receive_peers, int64_t tag) {
  process_group_send_receive_async(self, sends, send_peers, receives, receive_peers, tag)->wait();
}

void process_group_barrier(ProcessGroup& self) { process_group_barrier_async(self)->wait(); }

void work_wait(Work& self) { self.wait(); }

}  // namespace capi::runtime
