#pragma once

#include <unordered_map>

#include "runtime/base/capturing.h"
#include "runtime/program/file/graph_writer.h"
#include "runtime/program/program.h"

namespace capi::runtime {

// Builds a graph from the calls that reach the dispatcher. It keeps no intermediate tensor alive.
//
// A tensor that is made from nothing, such as by `empty`, may then be filled by the host. So it is not recorded
// until it meets one that is, and its memory then becomes a constant.
class Capture : public Recorder {
 public:
  explicit Capture(at::TensorList inputs);

  // Runs the operator, and records it.
  void call(const c10::OperatorHandle& op, c10::DispatchKeySet keys, program::Stack& stack);

  program::Parts finish(at::TensorList outputs);

  void check_access(const c10::Storage& storage, bool may_write) override;

 private:
  // The weak references keep the addresses from being used again.
  struct Known {
    c10::weak_intrusive_ptr<c10::TensorImpl, c10::UndefinedTensorImpl> tensor;
    const c10::StorageImpl* storage;
    program::Slot slot;
  };

  struct Memory {
    enum class State : uint8_t { Unrecorded, Outside, Recorded };

    c10::weak_intrusive_ptr<c10::StorageImpl> storage;
    State state;
    bool varies = false;                  // from run to run, with the inputs or by chance
    std::optional<program::Slot> copy{};  // if it began as a constant
  };

  [[nodiscard]] const Memory* memory_of(const at::Tensor& tensor) const;
  Memory& note_memory(const at::Tensor& tensor, Memory::State state);
  program::Slot define(const at::Tensor& tensor, const std::string& stem);
  program::Slot add_call(const char* target, const std::vector<program::Operand>& operands, const at::Tensor& like);
  program::Slot add_weight(const at::Tensor& tensor, program::Weight::Role role);
  program::Slot slot_of(const at::Tensor& tensor);
  program::Slot slot_in_constant(const at::Tensor& tensor, Memory& memory);
  program::Operand operand_of(const c10::IValue& value);
  void record(program::Node node, c10::ArrayRef<c10::IValue> results, bool varies);

  program::Parts parts_;
  std::vector<program::Slot> weight_slots_;
  std::vector<program::TensorFacts> facts_;  // of each slot
  std::unordered_map<const c10::TensorImpl*, Known> known_;
  std::unordered_map<const c10::StorageImpl*, Memory> memories_;
  bool began_with_gradients_ = c10::GradMode::is_enabled();
  bool has_input_with_gaps_ = false;
  bool has_read_weights_ = false;  // or values that were computed from them

  // Of the call in progress, counting the operators that it is made of.
  bool is_inside_call_ = false;
  bool reads_values_ = false;
  bool draws_numbers_ = false;
};

}  // namespace capi::runtime
