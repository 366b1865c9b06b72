#include "runtime/base/schema_call.h"

#include <ATen/core/Dict.h>
#include <ATen/core/enum_type.h>
#include <ATen/core/jit_type.h>

#include <algorithm>

#include "runtime/base/nested_values.h"
#include "runtime/base/refusals.h"
#include "runtime/base/value.h"

namespace capi::runtime {
namespace {

using c10::IValue;
using c10::TypeKind;
using c10::TypePtr;

IValue conform(const IValue& value, const TypePtr& type);

[[noreturn]] void mismatch(const IValue& value, const TypePtr& type) {
  throw Mismatch(c10::str(kind_in_words(value), " where ", type->repr_str(), " is wanted"));
}

// As in Python, a list and a tuple stand for each other.
c10::ArrayRef<IValue> items_of(const IValue& value, const TypePtr& type) {
  if (!value.isList() && !value.isTuple()) mismatch(value, type);
  return value.isList() ? value.toListRef() : value.toTupleRef().elements().asArrayRef();
}

IValue as_list(c10::ArrayRef<IValue> items, const TypePtr& item_type, const TypePtr& kept_as) {
  c10::impl::GenericList list(kept_as);
  list.reserve(items.size());
  for (const IValue& item : items) list.push_back(conform(item, item_type));
  return list;
}

// LibTorch keeps a list of sizes or of dtypes as one of ints.
IValue as_list(c10::ArrayRef<IValue> items, const TypePtr& item_type) {
  const TypeKind kind = item_type->kind();
  const bool as_int = kind == TypeKind::SymIntType || kind == TypeKind::ScalarTypeType ||
                      kind == TypeKind::LayoutType || kind == TypeKind::MemoryFormatType;
  return as_list(items, item_type, as_int ? TypePtr(c10::IntType::get()) : item_type);
}

IValue as_tuple(const IValue& value, const TypePtr& type) {
  const c10::ArrayRef<IValue> items = items_of(value, type);
  const c10::TupleTypePtr tuple = type->expect<c10::TupleType>();
  if (items.size() != tuple->elements().size()) {
    throw Mismatch(c10::str(items.size(), " items where ", type->repr_str(), " is wanted"));
  }
  std::vector<IValue> elements(items.size());
  for (size_t i = 0; i < items.size(); ++i) elements[i] = conform(items[i], tuple->elements()[i]);
  return tuple->name() ? c10::ivalue::Tuple::createNamed(std::move(elements), tuple)
                       : c10::ivalue::Tuple::create(std::move(elements));
}

IValue as_dict(const IValue& value, const TypePtr& type) {
  if (!value.isGenericDict()) mismatch(value, type);
  c10::impl::GenericDict dict(type->containedType(0), type->containedType(1));
  for (const auto& entry : value.toGenericDict()) {
    dict.insert(conform(entry.key(), dict.keyType()), conform(entry.value(), dict.valueType()));
  }
  return dict;
}

bool is_of_type(const IValue& value, const TypePtr& type) { return value.type()->isSubtypeOf(*type); }

// A member that takes the value as it is comes before one that converts it.
IValue as_one_of(const IValue& value, const TypePtr& type) {
  if (is_of_type(value, type)) return unshared(value);
  for (const TypePtr& member : type->containedTypes()) {
    try {
      return conform(value, member);
    } catch (const Mismatch&) {
      continue;
    }
  }
  mismatch(value, type);
}

// A member of a TorchScript enum is given by its value.
IValue as_member(const IValue& value, const TypePtr& type) {
  if (is_of_type(value, type)) return value;
  const c10::EnumTypePtr members = type->expect<c10::EnumType>();
  for (const auto& [name, own] : members->enumNamesValues()) {
    if (own.tagKind() == value.tagKind() && own == value)
      return IValue(c10::make_intrusive<c10::ivalue::EnumHolder>(members, name, own));
  }
  mismatch(value, type);
}

// Kernels index tables with these numbers.
template <class Enum>
IValue as_enum(const IValue& value, const TypePtr& type, Enum end) {
  if (!value.isInt() || value.toInt() < 0 || value.toInt() >= static_cast<int64_t>(end)) mismatch(value, type);
  return value;
}

IValue conform(const IValue& value, const TypePtr& type) {
  switch (type->kind()) {
    case TypeKind::AnyType: return unshared(value);
    case TypeKind::EnumType: return as_member(value, type);
    case TypeKind::OptionalType: return value.isNone() ? value : conform(value, type->containedType(0));
    case TypeKind::UnionType: return as_one_of(value, type);
    case TypeKind::ListType: return as_list(items_of(value, type), type->containedType(0));
    case TypeKind::TupleType: return as_tuple(value, type);
    case TypeKind::DictType: return as_dict(value, type);
    case TypeKind::ScalarTypeType: return as_enum(value, type, at::ScalarType::Undefined);
    case TypeKind::LayoutType: return as_enum(value, type, at::Layout::NumOptions);
    case TypeKind::MemoryFormatType: return as_enum(value, type, at::MemoryFormat::NumOptions);
    case TypeKind::SymIntType: return conform(value, c10::IntType::get());
    case TypeKind::SymBoolType: return conform(value, c10::BoolType::get());
    case TypeKind::SymFloatType: return conform(value, c10::FloatType::get());
    case TypeKind::FloatType:
      if (value.isInt()) return static_cast<double>(value.toInt());
      break;
    case TypeKind::ComplexType:
      if (value.isInt() || value.isDouble()) return value.toScalar().toComplexDouble();
      break;
    case TypeKind::NumberType:
      if (value.isScalar()) return value;
      break;
    case TypeKind::TensorType:
      if (value.isTensor()) return value;
      break;
    case TypeKind::DeviceObjType:
      if (value.isString()) return at::Device(value.toStringRef());
      break;
    default: break;
  }
  if (!is_of_type(value, type)) mismatch(value, type);
  return value;
}

IValue fit(const IValue& value, const c10::Argument& argument) {
  check_expansion(value);
  try {
    // One number stands for all of an int[2].
    if (argument.N() && value.isScalar()) {
      return conform(c10::ivalue::Tuple::create(std::vector<IValue>(*argument.N(), value)), argument.real_type());
    }
    return conform(value, argument.real_type());
  } catch (const Mismatch& found) {
    throw Mismatch(c10::str("'", argument.name(), "' has ", found.what()));
  }
}

}  // namespace

c10::IValue conformed(const c10::IValue& value, const c10::TypePtr& type) {
  check_expansion(value);
  return conform(value, type);
}

int push_arguments(const c10::FunctionSchema& schema, Values arguments, at::ArrayRef<std::string_view> keywords,
                   std::vector<IValue>& stack) {
  if (keywords.size() > arguments.size()) {
    throw InvalidArgument("keywords", "has ", keywords.size(), " names, but arguments has ", arguments.size(),
                          " values");
  }
  const auto wanted = c10::ArrayRef(schema.arguments()).slice(stack.size());
  const size_t by_place = arguments.size() - keywords.size();
  const auto places = static_cast<size_t>(std::ranges::count(wanted, false, &c10::Argument::kwarg_only));
  if (by_place > places) throw Mismatch(c10::str("it takes ", places, " arguments by place, not ", by_place));

  std::vector<const Value*> given(wanted.size());
  std::ranges::copy(arguments.first(by_place), given.begin());
  for (size_t i = 0; i < keywords.size(); ++i) {
    const auto* const named = std::ranges::find(wanted, keywords[i], &c10::Argument::name);
    if (named == wanted.end()) throw Mismatch(c10::str("it has no argument '", keywords[i], "'"));
    if (std::exchange(given[named - wanted.begin()], arguments[by_place + i]) != nullptr) {
      throw Mismatch(c10::str("'", keywords[i], "' is given twice"));
    }
  }
  int conversions = 0;
  for (size_t i = 0; i < wanted.size(); ++i) {
    const std::optional<IValue>& by_default = wanted[i].default_value();
    if (given[i] != nullptr) {
      stack.push_back(fit(given[i]->boxed, wanted[i]));
      conversions += kind_in_words(stack.back()) == kind_in_words(given[i]->boxed) ? 0 : 1;
    } else if (by_default) {
      stack.push_back(*by_default);
    } else {
      throw Mismatch("'" + wanted[i].name() + "' is missing");
    }
  }
  return conversions;
}

}  // namespace capi::runtime
