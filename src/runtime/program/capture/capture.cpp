#include "runtime/program/capture/capture.h"

#include <ATen/autocast_mode.h>
#include <ATen/ops/empty.h>
#include <c10/util/ScopeExit.h>

#include <unordered_set>

#include "runtime/base/refusals.h"
#include "runtime/base/transformed.h"
#include "runtime/program/aliases.h"
#include "runtime/program/dim_order.h"
#include "runtime/program/file/records.h"

namespace capi::runtime {
namespace {

using program::Operand;
using program::Slot;
using Role = program::Weight::Role;

constexpr const char* kReadsInputs =
    " depends on the capture's inputs or on random numbers, so the program would always use the value that it has "
    "now";

bool is_capturable(const at::Tensor& tensor) {
  return tensor.layout() == at::kStrided && tensor.has_storage() && !tensor.is_nested() && !tensor.is_quantized();
}

std::vector<at::Tensor> tensors_among(c10::ArrayRef<c10::IValue> values) {
  std::vector<at::Tensor> found;
  for (const c10::IValue& value : values) {
    if (value.isList()) std::ranges::move(tensors_among(value.toListRef()), std::back_inserter(found));
    if (!value.isTensor() || !value.toTensor().defined()) continue;
    if (!is_capturable(value.toTensor()))
      throw Unsupported("a capture cannot hold a sparse, nested or quantized tensor");
    found.push_back(value.toTensor());
  }
  return found;
}

// Some operators whose sizes depend on the data lack PyTorch's tags for that.
bool depends_on_values(const c10::OperatorHandle& op) {
  const c10::OperatorName& name = op.operator_name();
  return op.hasTag(at::Tag::data_dependent_output) || op.hasTag(at::Tag::dynamic_output_shape) ||
         !name.name.starts_with("aten::") || name.overload_name == "tensor_indices_or_sections" ||
         name.name.ends_with("ed_sequence");
}

program::Port port_like(std::string name, const at::Tensor& tensor) {
  program::Port port{.name = std::move(name),
                     .dtype = tensor.scalar_type(),
                     .device = tensor.device(),
                     .dim_order = program::dim_order_of(tensor.strides())};
  for (const int64_t size : tensor.sizes()) port.sizes.push_back({.number = size});
  return port;
}

}  // namespace

Capture::Capture(at::TensorList inputs) {
  refuse_in_a_transform("A capture");
  program::Signature& signature = parts_.signature;
  signature.arguments.form = program::Tree::Form::Dict;
  for (const at::Tensor& input : inputs) {
    const size_t place = signature.inputs.size();
    if (!is_capturable(input))
      throw InvalidArgument("inputs", "has a sparse, nested or quantized tensor at ", place);
    if (known_.contains(input.unsafeGetTensorImpl()))
      throw InvalidArgument("inputs", "has the tensor at ", place, " twice");
    note_memory(input, Memory::State::Recorded).varies = true;
    has_input_with_gaps_ |= !input.is_non_overlapping_and_dense();
    parts_.graph.inputs.push_back(define(input, "input"));
    signature.inputs.push_back(port_like(parts_.graph.slots.back().name, input));
    signature.arguments.keys.emplace_back(signature.inputs.back().name);
    signature.arguments.children.emplace_back();
  }
}

const Capture::Memory* Capture::memory_of(const at::Tensor& tensor) const {
  const auto found = memories_.find(tensor.storage().unsafeGetStorageImpl());
  return found != memories_.end() ? &found->second : nullptr;
}

Capture::Memory& Capture::note_memory(const at::Tensor& tensor, Memory::State state) {
  return memories_
      .try_emplace(tensor.storage().unsafeGetStorageImpl(), Memory{tensor.storage().getWeakStorageImpl(), state})
      .first->second;
}

Slot Capture::define(const at::Tensor& tensor, const std::string& stem) {
  const Slot slot = parts_.graph.add_slot(stem + "_" + std::to_string(parts_.graph.slots.size()));
  facts_.emplace_back(tensor);
  known_.insert_or_assign(tensor.unsafeGetTensorImpl(), Known{decltype(Known::tensor)(tensor.getIntrusivePtr()),
                                                              tensor.storage().unsafeGetStorageImpl(), slot});
  return slot;
}

Slot Capture::add_call(const char* target, const std::vector<Operand>& operands, const at::Tensor& like) {
  const Slot slot = parts_.graph.add_call(target, operands);
  facts_.emplace_back(like);
  return slot;
}

Slot Capture::add_weight(const at::Tensor& tensor, Role role) {
  parts_.weights.push_back({"", role, role == Role::Parameter,
                            role == Role::Parameter || !tensor.requires_grad() ? tensor : tensor.detach(),
                            tensor.device()});
  weight_slots_.push_back(define(tensor, "weight"));
  return weight_slots_.back();
}

// The graph works on a copy of the constant, which it may write to.
Slot Capture::slot_in_constant(const at::Tensor& tensor, Memory& memory) {
  const bool is_whole = tensor.is_non_overlapping_and_dense() && tensor.nbytes() == tensor.storage().nbytes();
  const bool is_first = !memory.copy;
  if (!memory.copy) {
    const at::Tensor whole = is_whole ? tensor : at::empty({0}, tensor.options()).set_(tensor.storage());
    memory.copy = add_call("aten::clone", {Operand::in(add_weight(whole.detach().clone(), Role::Constant))}, whole);
    memory.state = Memory::State::Recorded;
  }
  Slot slot = *memory.copy;
  if (facts_[slot].dtype != tensor.scalar_type() || tensor.is_conj() || tensor.is_neg())
    throw Unsupported("a capture cannot hold a constant that is viewed as two dtypes, or lazily negated");
  if (!is_first || !is_whole) {
    slot = add_call("aten::as_strided",
                    {Operand::in(slot), Operand::of(tensor.sizes()), Operand::of(tensor.strides()),
                     Operand::of(tensor.storage_offset())},
                    tensor);
  }
  known_.insert_or_assign(tensor.unsafeGetTensorImpl(), Known{decltype(Known::tensor)(tensor.getIntrusivePtr()),
                                                              tensor.storage().unsafeGetStorageImpl(), slot});
  return slot;
}

Slot Capture::slot_of(const at::Tensor& tensor) {
  const auto found = known_.find(tensor.unsafeGetTensorImpl());
  if (found != known_.end() && found->second.storage == tensor.storage().unsafeGetStorageImpl())
    return found->second.slot;
  Memory& memory = note_memory(tensor, Memory::State::Outside);
  if (memory.state == Memory::State::Unrecorded || memory.copy) return slot_in_constant(tensor, memory);
  if (memory.state == Memory::State::Outside)
    return add_weight(tensor, tensor.requires_grad() && tensor.is_leaf() ? Role::Parameter : Role::Constant);
  throw Unsupported(
      "a tensor shares memory with a value of the capture, but no operator made it from that since the capture "
      "began");
}

Operand Capture::operand_of(const c10::IValue& value) {
  if (value.isStorage()) throw Unsupported("a capture cannot hold a storage as an argument");
  if (value.isList() && !tensors_among(value).empty()) {
    Operand list{.form = Operand::Form::List, .item_type = value.toList().elementType()};
    for (const c10::IValue& item : value.toListRef()) list.items.push_back(operand_of(item));
    return list;
  }
  if (!value.isTensor()) return Operand::of(value);
  const at::Tensor& tensor = value.toTensor();
  if (!tensor.defined()) return {};
  if (tensor.unsafeGetTensorImpl()->is_wrapped_number()) return Operand::of(value);
  const Operand read = Operand::in(slot_of(tensor));
  const bool stops_gradients = began_with_gradients_ && !c10::GradMode::is_enabled() && tensor.requires_grad();
  return stops_gradients ? Operand::in(add_call("aten::detach", {read}, tensor)) : read;
}

void Capture::call(const c10::OperatorHandle& op, c10::DispatchKeySet keys, program::Stack& stack) {
  const auto run = [&] {
    op.redispatchBoxed(keys & c10::DispatchKeySet(c10::DispatchKeySet::FULL_AFTER, kCaptureKey), &stack);
  };
  const bool is_random = op.hasTag(at::Tag::nondeterministic_seeded);
  const bool reads_values = depends_on_values(op);
  if (is_inside_call_) {
    reads_values_ |= reads_values;
    draws_numbers_ |= is_random;
    return run();
  }
  if (at::autocast::is_autocast_enabled(at::kCPU) || at::autocast::is_autocast_enabled(at::kCUDA)) {
    throw Unsupported("a capture cannot record autocast; enter that mode around the program's run");
  }
  is_inside_call_ = true;
  const auto leave = c10::make_scope_exit([&] { is_inside_call_ = false; });
  const c10::FunctionSchema& schema = op.schema();
  const c10::ArrayRef<c10::IValue> arguments = torch::jit::last(stack, schema.arguments().size());
  const std::vector<at::Tensor> tensors = tensors_among(arguments);
  bool varies = false;
  bool is_recorded = is_random;
  for (const at::Tensor& tensor : tensors) {
    const Memory* const memory = memory_of(tensor);
    varies |= memory != nullptr && memory->varies;
    is_recorded |= memory == nullptr || memory->state != Memory::State::Unrecorded;
  }
  program::Node node{c10::toString(op.operator_name()), op};
  for (size_t i = 0; is_recorded && i < arguments.size(); ++i) node.operands.push_back(operand_of(arguments[i]));
  std::vector<at::Tensor> written;
  for (const size_t place : is_recorded ? program::written_operands(node) : std::vector<size_t>())
    std::ranges::move(tensors_among(arguments[place]), std::back_inserter(written));

  const auto is_outside = [&](const at::Tensor& tensor) {
    return memory_of(tensor)->state == Memory::State::Outside;
  };
  if (has_read_weights_ && std::ranges::any_of(written, is_outside)) {
    throw Unsupported(node.target +
                      " writes to a tensor from outside the capture, after a value was read from such a tensor; "
                      "the program would go on using the old value");
  }
  reads_values_ = reads_values;
  draws_numbers_ = is_random;
  run();
  const c10::ArrayRef<c10::IValue> results = torch::jit::last(stack, schema.returns().size());
  const std::vector<at::Tensor> made = tensors_among(results);
  if (!is_recorded) {
    for (const at::Tensor& tensor : made) note_memory(tensor, Memory::State::Unrecorded);
    return;
  }
  if (made.empty() && !results.empty() && written.empty()) {
    if (reads_values_ && varies) throw Unsupported("the result of " + node.target + kReadsInputs);
    has_read_weights_ |= reads_values_;
    return;
  }
  for (const at::Tensor& tensor : written) note_memory(tensor, Memory::State::Recorded).varies = true;
  record(std::move(node), results, varies || draws_numbers_);
}

void Capture::record(program::Node node, c10::ArrayRef<c10::IValue> results, bool varies) {
  // A run makes each input dense. Where the gaps made contiguous or reshape copy, it must still get a copy.
  const bool copied_for_gaps = has_input_with_gaps_ && results.size() == 1 && results[0].isTensor() &&
                               results[0].toTensor().defined() && memory_of(results[0].toTensor()) == nullptr &&
                               !program::has_fresh_results(node);
  std::vector<Slot> made;
  for (const c10::IValue& value : results) {
    program::Result& result = node.results.emplace_back(program::Result{{}, value.isTensorList()});
    for (const at::Tensor& tensor : tensors_among(value)) {
      note_memory(tensor, Memory::State::Recorded).varies |= varies;
      result.slots.push_back(made.emplace_back(define(tensor, "value")));
    }
  }
  parts_.graph.nodes.push_back(std::move(node));
  if (copied_for_gaps)
    known_.at(results[0].unsafeToTensorImpl()).slot =
        add_call("aten::clone", {Operand::in(made[0])}, results[0].toTensor());
  // The host can read a size without the dispatcher. So where that depends on the data, each run checks it.
  const std::optional<c10::OperatorHandle> check = program::find_operator("aten::_assert_tensor_metadata");
  for (size_t i = 0; check && reads_values_ && varies && i < made.size(); ++i) {
    parts_.graph.nodes.push_back(
        program::operator_node(parts_.graph, *check, {Operand::in(made[i]), Operand::of(facts_[made[i]].sizes)}));
  }
}

void Capture::check_access(const c10::Storage& storage, bool may_write) {
  const auto found = memories_.find(storage.unsafeGetStorageImpl());
  if (is_inside_call_) return;
  has_read_weights_ |= found == memories_.end() || found->second.state != Memory::State::Unrecorded;
  if (found == memories_.end()) return;
  if (found->second.varies) throw Unsupported(std::string("the tensor") + kReadsInputs);
  if (may_write && found->second.state == Memory::State::Recorded)
    throw Unsupported("the tensor is part of a capture, which cannot see writes to its memory");
}

program::Parts Capture::finish(at::TensorList outputs) {
  program::Graph& graph = parts_.graph;
  program::Signature& signature = parts_.signature;
  for (const at::Tensor& output : outputs) {
    const std::string place = std::to_string(graph.outputs.size());
    if (!is_capturable(output))
      throw InvalidArgument("outputs", "has a sparse, nested or quantized tensor at ", place);
    graph.outputs.push_back(Operand::in(slot_of(output)));
    signature.outputs.push_back(port_like(outputs.size() == 1 ? "output" : place, output));
  }
  if (outputs.size() != 1)
    signature.result = {program::Tree::Form::Tuple, std::vector<program::Tree>(outputs.size())};
  graph.inputs.insert(graph.inputs.begin(), weight_slots_.begin(), weight_slots_.end());

  const program::Aliases aliases(graph, program::Aliases::Inputs::AreApart);
  // A file keeps its constants apart from the other weights, so a view of one of those cannot be a constant.
  std::unordered_set<const void*> changing;
  const auto memory_of = [](const program::Weight& weight) {
    return weight.tensor.storage().unsafeGetStorageImpl();
  };
  for (size_t i = 0; i < weight_slots_.size(); ++i) {
    const program::Weight& weight = parts_.weights[i];
    if (weight.role != Role::Constant || aliases.is_written(weight_slots_[i])) changing.insert(memory_of(weight));
  }
  std::map<Role, int> counts;
  for (program::Weight& weight : parts_.weights) {
    if (weight.role == Role::Constant && changing.contains(memory_of(weight))) weight.role = Role::Buffer;
    weight.in_state_dict = weight.role != Role::Constant;
    weight.name = (weight.role == Role::Parameter ? "param_"
                   : weight.role == Role::Buffer  ? "buffer_"
                                                  : "constant_") +
                  std::to_string(counts[weight.role]++);
  }
  try {
    parts_.records[program::graph_record(program::kUsualModel)] = program::graph_json(parts_, facts_);
  } catch (const Unsupported& reason) {
    parts_.why_unsaved = reason.what();
  }
  return std::move(parts_);
}

}  // namespace capi::runtime
