#include "runtime/base/nested_values.h"

#include <ATen/core/Dict.h>
#include <ATen/core/jit_type.h>

#include <algorithm>
#include <set>
#include <unordered_map>

#include "runtime/base/refusals.h"

namespace capi::runtime {
namespace {

constexpr int64_t kMostRepeats = 10'000'000;

class Expansion {
 public:
  // Counts the value itself and all that is in it.
  int64_t size_of(const c10::IValue& value, int depth) {
    if (depth > kMostNesting) throw Unsupported(c10::str("a value nests deeper than the limit of ", kMostNesting));
    if (!value.isList() && !value.isTuple() && !value.isGenericDict()) return 1;
    if (const auto known = sizes_.find(value.internalToPointer()); known != sizes_.end()) {
      repeats_ += known->second;
      if (repeats_ <= kMostRepeats) return known->second;
      throw Unsupported(
          c10::str("a value repeats its containers so often that the repeats hold more than the limit of ",
                   kMostRepeats, " items"));
    }
    const bool may_recur = depth > 0 && value.use_count() > 1;
    int64_t size = 1;
    if (value.isGenericDict()) {
      for (const auto& entry : value.toGenericDict()) size += size_of(entry.value(), depth + 1);
    } else {
      for (const c10::IValue& item :
           value.isList() ? value.toListRef() : value.toTupleRef().elements().asArrayRef())
        size += size_of(item, depth + 1);
    }
    if (may_recur) sizes_.emplace(value.internalToPointer(), size);
    return size;
  }

 private:
  std::unordered_map<const void*, int64_t> sizes_;
  int64_t repeats_ = 0;
};

// The pairs that are known to be equal.
using EqualTypes = std::set<std::pair<const c10::Type*, const c10::Type*>>;

bool same_type(const c10::Type& left, const c10::Type& right, EqualTypes& known) {
  if (&left == &right || known.contains({&left, &right})) return true;
  const auto is_container = [](const c10::Type& type) {
    const auto* const tuple = type.castRaw<c10::TupleType>();
    return tuple != nullptr ? !tuple->schema()
                            : type.kind() == c10::TypeKind::ListType || type.kind() == c10::TypeKind::DictType;
  };
  if (!is_container(left) || !is_container(right)) return left == right;
  const auto same = [&](const c10::TypePtr& one, const c10::TypePtr& other) {
    return same_type(*one, *other, known);
  };
  if (left.kind() != right.kind() || !std::ranges::equal(left.containedTypes(), right.containedTypes(), same))
    return false;
  known.emplace(&left, &right);
  return true;
}

}  // namespace

void check_expansion(const c10::IValue& value) { Expansion().size_of(value, 0); }

c10::IValue unshared(const c10::IValue& value) {
  if (value.isList()) {
    const c10::impl::GenericList list = value.toList().copy();
    for (size_t i = 0; i < list.size(); ++i) list.set(i, unshared(list.get(i)));
    return list;
  }
  if (value.isGenericDict()) {
    const c10::impl::GenericDict dict = value.toGenericDict().copy();
    for (const auto& entry : dict) entry.setValue(unshared(entry.value()));
    return dict;
  }
  if (!value.isTuple()) return value;
  std::vector<c10::IValue> items;
  for (const c10::IValue& item : value.toTupleRef().elements()) items.push_back(unshared(item));
  return c10::ivalue::Tuple::createNamed(std::move(items), value.toTupleRef().type());
}

c10::TypePtr common_type(c10::ArrayRef<c10::IValue> items) {
  const auto type_of = [](const c10::IValue& item) {
    return item.isTensor() ? c10::TypePtr(c10::TensorType::get()) : item.type();
  };
  // The pairs that are known to be equal are kept by address, so all the types must stay alive.
  const std::vector<c10::TypePtr> types = c10::fmap(items, type_of);
  EqualTypes known;
  const auto is_like_first = [&](const c10::TypePtr& type) { return same_type(*type, *types.front(), known); };
  return !types.empty() && std::ranges::all_of(types, is_like_first) ? types.front()
                                                                     : c10::TypePtr(c10::AnyType::get());
}

c10::IValue list_of(c10::ArrayRef<c10::IValue> items) {
  const c10::impl::GenericList list(common_type(items));
  list.reserve(items.size());
  for (const c10::IValue& item : items) list.push_back(item);
  return list;
}

}  // namespace capi::runtime
