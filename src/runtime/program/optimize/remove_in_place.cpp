// Turns an in-place operator such as relu_ into the ordinary one, where nothing else can see the memory that it
// writes to.
#include <set>

#include "runtime/program/optimize/passes.h"

namespace capi::runtime::program {
namespace {

// "aten::add_.Tensor" gives "aten::add.Tensor".
std::optional<c10::OperatorHandle> ordinary_form(const Draft& draft, const Node& node) {
  if (!node.op || !node.target.starts_with("aten::") || written_operands(node) != std::vector<size_t>{0})
    return std::nullopt;
  c10::OperatorName name = node.op->operator_name();
  if (!name.name.ends_with('_') || !draft.is_float(node.operands[0])) return std::nullopt;
  // Another dtype could widen the result.
  for (const Operand& operand : node.operands) {
    const at::Tensor constant = constant_tensor(operand);
    if (operand.is_slot() && !draft.is_float(operand)) return std::nullopt;
    if (constant.defined() && constant.scalar_type() != at::kFloat &&
        !constant.unsafeGetTensorImpl()->is_wrapped_number())
      return std::nullopt;
    if (draft.seen(operand) != nullptr && draft.seen(operand)->sizes == draft.seen(node.operands[0])->sizes &&
        draft.seen(operand)->strides != draft.seen(node.operands[0])->strides)
      return std::nullopt;
  }
  static const std::set<std::string_view> keep_dtype = {
      "aten::add",       "aten::clamp",    "aten::div",        "aten::elu", "aten::gelu", "aten::hardsigmoid",
      "aten::hardswish", "aten::hardtanh", "aten::leaky_relu", "aten::mul", "aten::relu", "aten::relu6",
      "aten::sigmoid",   "aten::silu",     "aten::sub",        "aten::tanh"};
  name.name.pop_back();
  const std::optional<c10::OperatorHandle> op = c10::Dispatcher::singleton().findSchema(name);
  if (!op || !keep_dtype.contains(name.name)) return std::nullopt;
  const auto have_same_type = [](const c10::Argument& a, const c10::Argument& b) { return *a.type() == *b.type(); };
  return std::ranges::equal(op->schema().arguments(), node.op->schema().arguments(), have_same_type) ? op
                                                                                                     : std::nullopt;
}

}  // namespace

void remove_in_place(Draft& draft) {
  std::vector<bool> is_unshared(draft.graph.slots.size());
  std::vector<std::optional<Slot>> successors(draft.graph.slots.size());
  const auto follow = [&](Operand& read) {
    const Slot first = read.slot;
    while (const std::optional<Slot> next = successors[read.slot]) read.slot = *next;
    if (read.slot != first) successors[first] = read.slot;
  };
  for (Node& node : draft.graph.nodes) {
    for_each_read(node.operands, follow);
    const std::optional<c10::OperatorHandle> op = ordinary_form(draft, node);
    if (const std::optional<Slot> result = first_result(node); op && result && is_unshared[node.operands[0].slot]) {
      node.op = op;
      node.target = c10::toString(op->operator_name());
      successors[node.operands[0].slot] = result;
    }
    if (has_fresh_results(node)) {
      for (const Slot slot : result_slots(node)) is_unshared[slot] = true;
    } else {
      for_each_read(node.operands, [&](const Operand& read) { is_unshared[read.slot] = false; });
    }
  }
  for_each_read(draft.graph.outputs, follow);
}

}  // namespace capi::runtime::program
