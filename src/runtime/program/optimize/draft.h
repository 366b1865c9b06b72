// A program while the passes change it.
#pragma once

#include "runtime/program/aliases.h"
#include "runtime/program/program.h"

namespace capi::runtime::program {

// A strided tensor in the original's run of the example. Other inputs give the same dtype and device, but other
// sizes.
struct Seen {
  at::ScalarType dtype;
  at::Device device;
  std::vector<int64_t> sizes;
  std::vector<int64_t> strides;
};

class Draft {
 public:
  // Copies the weights, and runs the example.
  Draft(const Program& original, Stack example_inputs);

  Graph graph;
  std::vector<Weight> weights;

  // Nothing for a number, for a slot that a pass added, and for an operand that is no slot.
  [[nodiscard]] const Seen* seen(const Operand& operand) const;
  [[nodiscard]] bool is_float(const Operand& operand) const;

  // A new slot whose example is that of `like`.
  Slot add_slot_like(Slot like);

  // The graph's inputs for the example, as copies wherever it writes to them.
  [[nodiscard]] Stack example() const;

  // Goes through the nodes in order. `change` may alter one, or return an operand to stand for each of its result
  // slots, which removes it.
  void rewrite(const std::function<std::optional<std::vector<Operand>>(Node& node)>& change);

  // How often each slot is read, outputs included.
  [[nodiscard]] std::vector<int> read_counts() const;

  // For each slot the node that fills it, or nullptr, until the list of nodes changes.
  std::vector<Node*> makers();

 private:
  Stack inputs_;
  std::vector<std::optional<Seen>> seen_;
};

std::vector<Slot> result_slots(const Node& node);

// The slot of its first result, if that is one tensor.
std::optional<Slot> first_result(const Node& node);

// Whether it only computes its results, and the same ones each time.
bool is_pure(const Node& node);

// Undefined if the operand is something else.
at::Tensor constant_tensor(const Operand& operand);
bool is_none(const Operand& operand);
bool is_number(const Operand& operand, double number);

// Makes the node call that operator, with the defaults for the rest of its arguments.
void retarget(const Graph& graph, Node& node, const std::string& target,
              const std::vector<Operand>& leading_operands);

}  // namespace capi::runtime::program
