// What a program computes. Each value has a slot, which one input or one node fills and later nodes read.
#pragma once

#include <ATen/core/dispatch/Dispatcher.h>
#include <ATen/core/ivalue.h>

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace capi::runtime::program {

using Slot = int32_t;
using Stack = std::vector<c10::IValue>;

enum class Kind : uint8_t { Tensor, Int, Float, Bool };

// An argument of a node.
struct Operand {
  enum class Form : uint8_t { Constant, Read, List };

  Form form = Form::Constant;
  c10::IValue constant{};
  Slot slot = 0;
  std::optional<Kind> cast{};  // of a number in a slot, to what the operator takes
  std::vector<Operand> items{};
  c10::TypePtr item_type{};

  static Operand of(c10::IValue value) { return {.constant = std::move(value)}; }
  static Operand in(Slot slot) { return {.form = Form::Read, .slot = slot}; }

  [[nodiscard]] bool is_constant() const { return form == Form::Constant; }
  [[nodiscard]] bool is_slot() const { return form == Form::Read; }
};

// Where a node puts one of its results. A list goes into a slot for each item, and a result that nobody wants into
// none.
struct Result {
  std::vector<Slot> slots;
  bool is_list = false;
};

// Replaces the arguments on the stack with the results.
using Kernel = std::function<void(Stack& stack)>;

struct Graph;
struct Layer;

struct Node {
  std::string target;                       // such as "aten::add.Tensor"
  std::optional<c10::OperatorHandle> op{};  // it then has an operand for each argument of the schema
  Kernel kernel{};                          // for a node that is no operator
  std::vector<Operand> operands{};
  std::vector<Result> results{};
  std::vector<std::shared_ptr<const Graph>> bodies{};  // that the kernel runs

  // The rest is for optimized programs.
  std::shared_ptr<const Layer> layer{};  // what the kernel computes, while passes may still change that
  bool may_alias = false;                // whether the kernel can return an operand
  bool takes_buffer = false;             // whether it can put its result into a tensor that follows the operands
  std::optional<size_t> buffer{};        // which of the run's buffers that is
};

struct SlotInfo {
  std::string name;
  Kind kind = Kind::Tensor;
};

struct Graph {
  std::vector<SlotInfo> slots;
  std::vector<Slot> inputs;
  std::vector<Node> nodes;
  std::vector<Operand> outputs;

  Slot add_slot(std::string name, Kind kind = Kind::Tensor) {
    slots.push_back({std::move(name), kind});
    return static_cast<Slot>(slots.size() - 1);
  }

  // Appends a call of an operator that has one tensor as its result.
  Slot add_call(const std::string& target, const std::vector<Operand>& leading_operands);
};

// Calls `visit` with each operand that reads a slot, in those operands or inside their lists.
template <class Operands, class Visit>
void for_each_read(Operands& operands, const Visit& visit) {
  for (auto& operand : operands) {
    if (operand.is_slot()) visit(operand);
    for_each_read(operand.items, visit);
  }
}

// The operand's value, given those of the slots.
c10::IValue value_of(const Operand& operand, const Stack& slots);

// "aten::add.Tensor", or "aten::relu" for an overload with no name.
std::optional<c10::OperatorHandle> find_operator(const std::string& target);

// A node with no results yet. It converts the operands to the schema's types, and takes the default for one that is
// missing. Throws Mismatch.
Node operator_node(const Graph& graph, const c10::OperatorHandle& op,
                   const std::vector<std::optional<Operand>>& given);

}  // namespace capi::runtime::program
