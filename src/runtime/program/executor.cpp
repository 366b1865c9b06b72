#include "runtime/program/executor.h"

#include <ATen/EmptyTensor.h>

#include "runtime/base/refusals.h"

namespace capi::runtime::program {
namespace {

void check_arguments(const Node& node, const checks::Checker& check, const Stack& arguments) {
  try {
    check(arguments);
  } catch (const InvalidArgument& refusal) {
    throw std::runtime_error(
        c10::str("The program calls ", node.target, ", whose argument '", refusal.argument, "' ", refusal.what()));
  }
}

}  // namespace

Executor::Executor(std::shared_ptr<const Graph> graph)
    : graph_(std::move(graph)), steps_(graph_->nodes.size()), is_read_(graph_->slots.size()) {
  for_each_read(graph_->outputs, [&](const Operand& read) { is_read_[read.slot] = true; });
  for (size_t i = steps_.size(); i-- > 0;) {
    const Node& node = graph_->nodes[i];
    if (node.buffer) buffer_count_ = std::max(buffer_count_, *node.buffer + 1);
    if (node.op) steps_[i].check = checks::checker_for(node.op->schema());
    for_each_read(node.operands, [&](const Operand& read) {
      if (!is_read_[read.slot]) steps_[i].last_reads.push_back(read.slot);
      is_read_[read.slot] = true;
    });
  }
}

Stack Executor::borrow_buffers() const {
  if (buffer_count_ == 0) return {};
  if (const std::scoped_lock lock(buffer_sets_->mutex); !buffer_sets_->idle.empty()) {
    Stack buffers = std::move(buffer_sets_->idle.back());
    buffer_sets_->idle.pop_back();
    return buffers;
  }
  Stack buffers(buffer_count_);
  for (c10::IValue& buffer : buffers) buffer = at::Tensor(at::detail::empty_cpu({0}, at::kFloat));
  return buffers;
}

Stack Executor::run(Stack inputs, const Observer& observer) const {
  TORCH_CHECK(inputs.size() == graph_->inputs.size(), "A graph of the program takes ", graph_->inputs.size(),
              " values, but gets ", inputs.size());
  Stack slots(graph_->slots.size());
  for (size_t i = 0; i < inputs.size(); ++i) slots[graph_->inputs[i]] = std::move(inputs[i]);
  Stack buffers = borrow_buffers();
  Stack& stack = inputs;
  Stack observed;
  for (size_t i = 0; i < steps_.size(); ++i) {
    const Node& node = graph_->nodes[i];
    stack.clear();
    for (const Operand& operand : node.operands) stack.push_back(value_of(operand, slots));
    for (const Slot slot : steps_[i].last_reads) slots[slot] = c10::IValue();
    if (steps_[i].check) check_arguments(node, steps_[i].check, stack);
    if (observer) observed = stack;
    if (node.buffer) stack.push_back(buffers[*node.buffer]);
    if (node.op) {
      node.op->callBoxed(stack);
    } else {
      node.kernel(stack);
    }
    if (observer) observer(i, observed, stack);
    store(node, stack, slots);
  }
  stack.clear();
  for (const Operand& output : graph_->outputs) stack.push_back(value_of(output, slots));
  if (!buffers.empty()) {
    const std::scoped_lock lock(buffer_sets_->mutex);
    buffer_sets_->idle.push_back(std::move(buffers));
  }
  return inputs;
}

void Executor::store(const Node& node, Stack& results, Stack& slots) const {
  const auto need = [&](size_t given, size_t expected) {
    TORCH_CHECK(given == expected, node.target, " gave ", given, " results, but the program expects ", expected);
  };
  need(results.size(), node.results.size());
  for (size_t i = 0; i < results.size(); ++i) {
    const Result& result = node.results[i];
    if (result.is_list) need(results[i].toListRef().size(), result.slots.size());
    for (size_t item = 0; item < result.slots.size(); ++item) {
      if (!is_read_[result.slots[item]]) continue;
      slots[result.slots[item]] =
          result.is_list ? c10::IValue(results[i].toListRef()[item]) : std::move(results[i]);
    }
  }
}

}  // namespace capi::runtime::program
