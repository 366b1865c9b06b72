#include "runtime/program/optimize/draft.h"

#include <ATen/ops/empty.h>

#include <unordered_map>

#include "runtime/program/dim_order.h"

namespace capi::runtime::program {
namespace {

// Tensors that share memory have copies that do.
class Copier {
 public:
  at::Tensor operator()(const at::Tensor& tensor) {
    if (tensor.layout() != at::kStrided || tensor.is_quantized() || tensor.is_conj() || tensor.is_neg())
      return tensor.clone();
    at::Storage& storage = storages_[tensor.storage().unsafeGetStorageImpl()];
    if (!storage)
      storage = at::empty({0}, tensor.options().dtype(at::kByte)).set_(tensor.storage()).clone().storage();
    return at::empty({0}, tensor.options())
        .set_(storage, tensor.storage_offset(), tensor.sizes(), tensor.strides());
  }

 private:
  std::unordered_map<const c10::StorageImpl*, at::Storage> storages_;
};

}  // namespace

Draft::Draft(const Program& original, Stack example_inputs)
    : graph(original.graph()),
      weights(original.weights),
      inputs_(std::move(example_inputs)),
      seen_(graph.slots.size()) {
  Copier copy;
  for (Weight& weight : weights) weight.tensor = copy(weight.tensor);
  for (size_t i = 0; i < inputs_.size(); ++i) {
    if (inputs_[i].isTensor()) inputs_[i] = in_dim_order(inputs_[i].toTensor(), original.inputs[i]->dim_order);
  }
  for (Node& node : graph.nodes) node.buffer.reset();

  const auto note = [&](Slot slot, const c10::IValue& value) {
    const at::Tensor tensor = value.isTensor() ? value.toTensor() : at::Tensor();
    if (!tensor.defined() || tensor.layout() != at::kStrided || tensor.is_nested()) return;
    seen_[slot] = {tensor.scalar_type(), tensor.device(), tensor.sizes().vec(), tensor.strides().vec()};
  };
  const Stack given = example();
  for (size_t i = 0; i < given.size(); ++i) note(graph.inputs[i], given[i]);
  std::ignore = Executor(std::make_shared<Graph>(graph))
                    .run(given, [&](size_t place, const Stack& /*arguments*/, const Stack& values) {
                      const std::vector<Result>& results = graph.nodes[place].results;
                      for (size_t i = 0; i < std::min(results.size(), values.size()); ++i) {
                        const c10::ArrayRef<c10::IValue> items =
                            results[i].is_list ? values[i].toListRef() : c10::ArrayRef<c10::IValue>(values[i]);
                        for (size_t item = 0; item < std::min(items.size(), results[i].slots.size()); ++item)
                          note(results[i].slots[item], items[item]);
                      }
                    });
}

const Seen* Draft::seen(const Operand& operand) const {
  if (!operand.is_slot() || operand.slot >= std::ssize(seen_)) return nullptr;
  const std::optional<Seen>& found = seen_[operand.slot];
  return found ? &*found : nullptr;
}

bool Draft::is_float(const Operand& operand) const {
  return seen(operand) != nullptr && seen(operand)->dtype == at::kFloat;
}

Slot Draft::add_slot_like(Slot like) {
  const Slot slot = graph.add_slot(graph.slots[like].name + "_" + std::to_string(graph.slots.size()));
  seen_.resize(graph.slots.size());
  seen_[slot] = seen_[like];
  return slot;
}

Stack Draft::example() const {
  Stack given;
  for (const Weight& weight : weights) given.emplace_back(weight.tensor);
  given.insert(given.end(), inputs_.begin(), inputs_.end());
  const Aliases aliases(graph, Aliases::Inputs::AreApart);
  for (size_t i = 0; i < given.size(); ++i) {
    if (given[i].isTensor() && aliases.is_written(graph.inputs[i])) given[i] = given[i].toTensor().clone();
  }
  return given;
}

void Draft::rewrite(const std::function<std::optional<std::vector<Operand>>(Node& node)>& change) {
  std::unordered_map<Slot, Operand> replacements;
  const auto replace = [&](Operand& read) {
    const auto found = replacements.find(read.slot);
    if (found == replacements.end()) return;
    if (found->second.is_slot()) {
      read.slot = found->second.slot;
    } else {
      read.slot = 0;
      read = Operand::of(value_of(read, {found->second.constant}));
    }
  };
  std::vector<Node> kept;
  for (Node& node : graph.nodes) {
    for_each_read(node.operands, replace);
    const std::optional<std::vector<Operand>> instead = change(node);
    const std::vector<Slot> slots = result_slots(node);
    for (size_t i = 0; instead && i < instead->size(); ++i) replacements[slots.at(i)] = (*instead)[i];
    if (!instead) kept.push_back(std::move(node));
  }
  graph.nodes = std::move(kept);
  for_each_read(graph.outputs, replace);
}

std::vector<int> Draft::read_counts() const {
  std::vector<int> counts(graph.slots.size());
  const auto count = [&](const Operand& read) { ++counts[read.slot]; };
  for (const Node& node : graph.nodes) for_each_read(node.operands, count);
  for_each_read(graph.outputs, count);
  return counts;
}

std::vector<Node*> Draft::makers() {
  std::vector<Node*> found(graph.slots.size());
  for (Node& node : graph.nodes) {
    for (const Slot slot : result_slots(node)) found[slot] = &node;
  }
  return found;
}

std::vector<Slot> result_slots(const Node& node) {
  std::vector<Slot> slots;
  for (const Result& result : node.results) slots.insert(slots.end(), result.slots.begin(), result.slots.end());
  return slots;
}

std::optional<Slot> first_result(const Node& node) {
  if (node.results.empty() || node.results[0].is_list || node.results[0].slots.empty()) return std::nullopt;
  return node.results[0].slots[0];
}

// A node with no results is there for what it checks.
bool is_pure(const Node& node) {
  if (result_slots(node).empty() || !node.bodies.empty() || !written_operands(node).empty()) return false;
  if (!node.op) return true;
  if (node.target == "aten::scaled_dot_product_attention") return is_number(node.operands[4], 0);
  return node.target.starts_with("aten::") && !node.op->hasTag(at::Tag::nondeterministic_seeded);
}

at::Tensor constant_tensor(const Operand& operand) {
  return operand.is_constant() && operand.constant.isTensor() ? operand.constant.toTensor() : at::Tensor();
}

bool is_none(const Operand& operand) { return operand.is_constant() && operand.constant.isNone(); }

bool is_number(const Operand& operand, double number) {
  const c10::IValue& value = operand.constant;
  return operand.is_constant() && (value.isInt() || value.isDouble() || value.isBool()) &&
         value.toScalar().toDouble() == number;
}

void retarget(const Graph& graph, Node& node, const std::string& target,
              const std::vector<Operand>& leading_operands) {
  const std::optional<c10::OperatorHandle> op = find_operator(target);
  TORCH_CHECK(op, "LibTorch has no ", target);
  Node changed = operator_node(graph, *op, {leading_operands.begin(), leading_operands.end()});
  changed.results = std::move(node.results);
  node = std::move(changed);
}

}  // namespace capi::runtime::program
