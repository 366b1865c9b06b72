#include "runtime/program/tree.h"

#include <ATen/core/functional.h>
#include <ATen/core/jit_type.h>

#include "runtime/base/nested_values.h"
#include "runtime/base/refusals.h"
#include "runtime/base/value.h"

namespace capi::runtime::program {
namespace {

std::string key_text(const c10::IValue& key) { return key.isString() ? key.toStringRef() : c10::str(key); }

}  // namespace

std::string Tree::path_to(size_t child, const std::string& path) const {
  return path + (path.empty() ? "" : ".") + (keys.empty() ? std::to_string(child) : key_text(keys[child]));
}

void Tree::add_paths(const std::string& path, std::vector<std::string>& paths) const {
  if (form == Form::Leaf) paths.push_back(path);
  for (size_t i = 0; i < children.size(); ++i) children[i].add_paths(path_to(i, path), paths);
}

c10::IValue Tree::nest(std::span<c10::IValue>& leaves) const {
  if (form == Form::Leaf) return std::move(std::exchange(leaves, leaves.subspan(1)).front());
  Stack items = c10::fmap(children, [&](const Tree& child) { return child.nest(leaves); });
  if (form == Form::List) return list_of(items);
  if (form == Form::Tuple) {
    if (keys.empty()) return c10::ivalue::Tuple::create(std::move(items));
    // The type is only there for the names, and LibTorch refuses a field whose own has Any in it.
    const std::vector<c10::TypePtr> types = c10::fmap(items, [](const c10::IValue& item) -> c10::TypePtr {
      const c10::TypePtr type = common_type(item);
      return c10::containsAnyType(type) ? c10::TypePtr(c10::NoneType::get()) : type;
    });
    return c10::ivalue::Tuple::createNamed(
        std::move(items),
        c10::TupleType::createNamed(c10::QualifiedName("Output"), c10::fmap(keys, key_text), types));
  }
  items.resize(keys.size() + none_keys.size());
  const c10::impl::GenericDict dict(common_type(keys), common_type(items));
  for (size_t i = 0; i < items.size(); ++i)
    dict.insert(i < keys.size() ? keys[i] : none_keys[i - keys.size()], items[i]);
  return dict;
}

void Tree::flatten(const c10::IValue& value, const std::string& path, Stack& leaves) const {
  const auto refuse = [&](const auto&... given) {
    const std::string wanted = keys.empty() ? c10::str("a list or a tuple of ", children.size())
                                            : "the keys " + c10::Join(", ", c10::fmap(keys, key_text));
    return InvalidArgument("arguments", "has for '", path, "' ", given..., ", but the program needs ", wanted);
  };
  if (form == Form::Leaf) return leaves.push_back(value);
  if (value.isGenericDict() && (form == Form::Dict || !keys.empty())) {
    const c10::impl::GenericDict dict = value.toGenericDict();
    const auto nones = std::ranges::count_if(
        none_keys, [&](const c10::IValue& key) { return dict.contains(key) && dict.at(key).isNone(); });
    if (dict.size() > keys.size() + nones) throw refuse("a dict of ", dict.size());
    for (size_t i = 0; i < keys.size(); ++i) {
      if (!dict.contains(keys[i])) throw refuse("a dict without '", key_text(keys[i]), "'");
      children[i].flatten(dict.at(keys[i]), path_to(i, path), leaves);
    }
    return;
  }
  if (form == Form::Dict || (!value.isList() && !value.isTuple())) throw refuse(kind_in_words(value));
  const c10::ArrayRef<c10::IValue> items =
      value.isList() ? value.toListRef() : value.toTupleRef().elements().asArrayRef();
  if (items.size() != children.size()) throw refuse(kind_in_words(value), " of ", items.size());
  for (size_t i = 0; i < items.size(); ++i) children[i].flatten(items[i], path_to(i, path), leaves);
}

}  // namespace capi::runtime::program
