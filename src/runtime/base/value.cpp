#include "declared/base/value.h"

#include <ATen/core/Dict.h>
#include <ATen/core/jit_type.h>

#include <algorithm>

#include "capi/types.h"
#include "runtime/base/nested_values.h"
#include "runtime/base/refusals.h"
#include "runtime/base/value.h"

namespace capi::runtime {
namespace {

struct Kind {
  int32_t number;
  const char* words;
};

Kind kind_of(const c10::IValue& value) {
  if (value.isNone() || (value.isTensor() && !value.toTensor().defined())) return {CAPI_VALUE_NONE, "None"};
  if (value.isBool()) return {CAPI_VALUE_BOOL, "a bool"};
  if (value.isInt()) return {CAPI_VALUE_INT, "an int"};
  if (value.isDouble()) return {CAPI_VALUE_DOUBLE, "a double"};
  if (value.isString()) return {CAPI_VALUE_STRING, "a string"};
  if (value.isTensor()) return {CAPI_VALUE_TENSOR, "a tensor"};
  if (value.isList()) return {CAPI_VALUE_LIST, "a list"};
  if (value.isTuple()) return {CAPI_VALUE_TUPLE, "a tuple"};
  if (value.isGenericDict()) return {CAPI_VALUE_DICT, "a dict"};
  if (value.isComplexDouble()) return {CAPI_VALUE_COMPLEX, "a complex"};
  if (value.isDevice()) return {CAPI_VALUE_DEVICE, "a device"};
  return {CAPI_VALUE_OTHER, "an object"};
}

Ref<Value> make_value(c10::IValue contents, int depth = 0) {
  return c10::make_intrusive<Value>(std::move(contents), depth);
}

int depth_around(const char* name, Values items) {
  int depth = 0;
  for (const Value* item : items) depth = std::max(depth, item->depth);
  if (depth == kMostNesting) throw InvalidArgument(name, "would nest deeper than the limit of ", kMostNesting);
  return depth + 1;
}

// TorchScript's isinstance goes by the type that a container says it holds.
c10::TypePtr common_type(Values items) {
  std::vector<c10::TypePtr> types;
  types.reserve(items.size());
  for (const Value* item : items)
    types.push_back(item->boxed.isTensor() ? c10::TypePtr(c10::TensorType::get()) : item->boxed.type());
  return !types.empty() && same_types(types) ? types.front() : c10::TypePtr(c10::AnyType::get());
}

Ref<Value> part_of(const Value& whole, const c10::IValue& part) {
  return make_value(part, std::max(whole.depth - 1, 0));
}

const c10::IValue& as(const Value& self, bool is_it, const char* wanted) {
  TORCH_CHECK_TYPE(is_it, "The value is ", kind_of(self.boxed).words, ", not ", wanted);
  return self.boxed;
}

}  // namespace

std::string kind_in_words(const c10::IValue& value) { return kind_of(value).words; }

Ref<Value> value_none() { return make_value({}); }
Ref<Value> value_from_bool(bool flag) { return make_value(flag); }
Ref<Value> value_from_int(int64_t number) { return make_value(number); }
Ref<Value> value_from_double(double number) { return make_value(number); }
Ref<Value> value_from_scalar(const at::Scalar& number) { return make_value(number); }
Ref<Value> value_from_string(std::string_view text) { return make_value(std::string(text)); }
Ref<Value> value_from_tensor(const at::Tensor& tensor) { return make_value(tensor); }
Ref<Value> value_from_device(at::Device device) { return make_value(device); }
Ref<Value> value_from_generator(at::Generator generator) { return make_value(std::move(generator)); }
Ref<Value> value_from_dtype(at::ScalarType dtype) { return make_value(dtype); }
Ref<Value> value_from_layout(at::Layout layout) { return make_value(layout); }
Ref<Value> value_from_memory_format(at::MemoryFormat memory_format) { return make_value(memory_format); }

Ref<Value> value_from_list(Values items) {
  c10::impl::GenericList list(common_type(items));
  list.reserve(items.size());
  for (const Value* item : items) list.push_back(item->boxed);
  return make_value(list, depth_around("items", items));
}

Ref<Value> value_from_tuple(Values items) {
  std::vector<c10::IValue> elements;
  elements.reserve(items.size());
  for (const Value* item : items) elements.push_back(item->boxed);
  return make_value(c10::ivalue::Tuple::create(std::move(elements)), depth_around("items", items));
}

Ref<Value> value_from_dict(Values keys, Values items) {
  if (keys.size() != items.size())
    throw InvalidArgument("items", "has ", items.size(), " values, but keys has ", keys.size());
  c10::impl::GenericDict dict(common_type(keys), common_type(items));
  for (size_t i = 0; i < keys.size(); ++i) {
    const c10::IValue& key = keys[i]->boxed;
    if (!key.isString() && !key.isInt() && !key.isBool() && !key.isDouble() && !key.isTensor()) {
      throw InvalidArgument("keys", "has at ", i, " ", kind_in_words(key), ", which cannot be a key");
    }
    if (key.tagKind() != keys[0]->boxed.tagKind())
      throw InvalidArgument("keys", "has at ", i, " another kind than at 0");
    if (!dict.insert(key, items[i]->boxed).second)
      throw InvalidArgument("keys", "has at ", i, " one that it had before");
  }
  return make_value(dict, depth_around("items", items));
}

int32_t value_kind(Value& self) { return kind_of(self.boxed).number; }

bool value_to_bool(Value& self) { return as(self, self.boxed.isBool(), "a bool").toBool(); }
int64_t value_to_int(Value& self) { return as(self, self.boxed.isInt(), "an int").toInt(); }
double value_to_double(Value& self) { return as(self, self.boxed.isDouble(), "a double").toDouble(); }
at::Scalar value_to_scalar(Value& self) { return as(self, self.boxed.isScalar(), "a number").toScalar(); }
at::Device value_to_device(Value& self) { return as(self, self.boxed.isDevice(), "a device").toDevice(); }

at::Tensor value_to_tensor(Value& self) {
  return as(self, value_kind(self) == CAPI_VALUE_TENSOR, "a tensor").toTensor();
}

std::string value_to_string(Value& self) {
  const std::string& text = as(self, self.boxed.isString(), "a string").toStringRef();
  TORCH_CHECK_VALUE(text.find('\0') == std::string::npos, "The string has a NUL in it, at which it would be cut");
  return text;
}

at::ScalarType value_to_dtype(Value& self) {
  const int64_t number = value_to_int(self);
  TORCH_CHECK_VALUE(number >= 0 && number < static_cast<int64_t>(at::ScalarType::Undefined), number,
                    " stands for no dtype");
  return static_cast<at::ScalarType>(number);
}

std::vector<Ref<Value>> value_to_list(Value& self) {
  const c10::IValue& whole = as(self, self.boxed.isList() || self.boxed.isTuple(), "a list or a tuple");
  std::vector<Ref<Value>> items;
  for (const c10::IValue& item : whole.isList() ? whole.toListRef() : whole.toTupleRef().elements().asArrayRef()) {
    items.push_back(part_of(self, item));
  }
  return items;
}

std::tuple<std::vector<Ref<Value>>, std::vector<Ref<Value>>> value_to_dict(Value& self) {
  std::vector<Ref<Value>> keys;
  std::vector<Ref<Value>> items;
  for (const auto& entry : as(self, self.boxed.isGenericDict(), "a dict").toGenericDict()) {
    keys.push_back(part_of(self, entry.key()));
    items.push_back(part_of(self, entry.value()));
  }
  return {std::move(keys), std::move(items)};
}

}  // namespace capi::runtime
