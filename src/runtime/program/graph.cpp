#include "runtime/program/graph.h"

#include <ATen/ScalarOps.h>

#include <algorithm>

#include "runtime/base/schema_call.h"

namespace capi::runtime::program {
namespace {

using c10::TypeKind;

// Nothing for a type that no slot can hold.
std::optional<Kind> kind_for(const c10::TypePtr& type) {
  switch (type->kind()) {
    case TypeKind::TensorType: return Kind::Tensor;
    case TypeKind::IntType:
    case TypeKind::SymIntType: return Kind::Int;
    case TypeKind::FloatType:
    case TypeKind::SymFloatType: return Kind::Float;
    case TypeKind::BoolType:
    case TypeKind::SymBoolType: return Kind::Bool;
    default: return std::nullopt;
  }
}

Operand fitted_slot(Operand operand, Kind kind, const c10::TypePtr& type) {
  const std::optional<Kind> wanted = kind_for(type);
  if (wanted == kind || type->kind() == TypeKind::AnyType) return operand;
  if (type->kind() == TypeKind::NumberType && kind != Kind::Tensor) return operand;
  const bool widens = wanted == Kind::Tensor || (wanted == Kind::Float && kind != Kind::Tensor) ||
                      (wanted == Kind::Int && kind == Kind::Bool);
  if (!widens)
    throw Mismatch(
        c10::str(kind == Kind::Tensor ? "a tensor" : "a number", " where ", type->repr_str(), " is wanted"));
  operand.cast = wanted;
  return operand;
}

Operand fitted(const Graph& graph, Operand operand, const c10::TypePtr& type) {
  if (operand.is_constant() && operand.constant.isNone()) return Operand::of(conformed({}, type));
  if (type->kind() == TypeKind::OptionalType) return fitted(graph, std::move(operand), type->containedType(0));
  if (operand.is_slot()) return fitted_slot(operand, graph.slots[operand.slot].kind, type);
  if (operand.is_constant()) {
    const c10::IValue& value = operand.constant;
    // As in Python, such a number does not widen the dtype of the other operands.
    if (value.isScalar() && kind_for(type) == Kind::Tensor)
      return Operand::of(at::native::wrapped_scalar_tensor(value.toScalar()));
    if (value.isBool() && kind_for(type) == Kind::Int) return Operand::of(int64_t{value.toBool()});
    if (value.isInt() && kind_for(type) == Kind::Bool) return Operand::of(value.toInt() != 0);
    return Operand::of(conformed(value, type));
  }
  if (type->kind() != TypeKind::ListType) throw Mismatch("a list where " + type->repr_str() + " is wanted");
  for (Operand& item : operand.items) item = fitted(graph, std::move(item), type->containedType(0));
  const c10::impl::GenericList list = conformed(c10::ivalue::Tuple::create(Stack()), type).toList();
  operand.item_type = list.elementType();
  if (!std::ranges::all_of(operand.items, &Operand::is_constant)) return operand;
  for (const Operand& item : operand.items) list.push_back(item.constant);
  return Operand::of(list);
}

Operand fitted_argument(const Graph& graph, Operand operand, const c10::Argument& argument) {
  // One number stands for all of an int[2].
  if (argument.N() && (operand.is_slot() || (operand.is_constant() && operand.constant.isScalar()))) {
    operand = {.form = Operand::Form::List, .items = std::vector(*argument.N(), operand)};
  }
  try {
    return fitted(graph, std::move(operand), argument.real_type());
  } catch (const Mismatch& found) {
    throw Mismatch(c10::str("'", argument.name(), "' has ", found.what()));
  }
}

}  // namespace

c10::IValue value_of(const Operand& operand, const Stack& slots) {
  if (operand.is_constant()) return operand.constant;
  if (!operand.is_slot()) {
    const c10::impl::GenericList list(operand.item_type ? operand.item_type : c10::TypePtr(c10::AnyType::get()));
    list.reserve(operand.items.size());
    for (const Operand& item : operand.items) list.push_back(value_of(item, slots));
    return list;
  }
  const c10::IValue& value = slots[operand.slot];
  if (!operand.cast) return value;
  if (operand.cast == Kind::Tensor) return at::native::wrapped_scalar_tensor(value.toScalar());
  return operand.cast == Kind::Float ? c10::IValue(value.toScalar().toDouble()) : value.toScalar().toLong();
}

std::optional<c10::OperatorHandle> find_operator(const std::string& target) {
  const size_t dot = target.find('.');
  return c10::Dispatcher::singleton().findSchema(
      {target.substr(0, dot), dot == std::string::npos ? "" : target.substr(dot + 1)});
}

Node operator_node(const Graph& graph, const c10::OperatorHandle& op,
                   const std::vector<std::optional<Operand>>& given) {
  Node node{c10::toString(op.operator_name()), op};
  for (const c10::Argument& argument : op.schema().arguments()) {
    std::optional<Operand> operand =
        node.operands.size() < given.size() ? given[node.operands.size()] : std::nullopt;
    if (const std::optional<c10::IValue>& by_default = argument.default_value(); !operand && by_default)
      operand = Operand::of(*by_default);
    if (!operand) throw Mismatch("'" + argument.name() + "' is missing");
    node.operands.push_back(fitted_argument(graph, std::move(*operand), argument));
  }
  return node;
}

Slot Graph::add_call(const std::string& target, const std::vector<Operand>& leading_operands) {
  const std::optional<c10::OperatorHandle> op = find_operator(target);
  TORCH_CHECK(op, "LibTorch has no ", target);
  Node node = operator_node(*this, *op, {leading_operands.begin(), leading_operands.end()});
  const Slot slot = add_slot("added_" + std::to_string(slots.size()));
  node.results = {{{slot}}};
  nodes.push_back(std::move(node));
  return slot;
}

}  // namespace capi::runtime::program
