#include "declared/base/value.h"

#include <ATen/core/Dict.h>
#include <ATen/core/class_type.h>
#include <ATen/core/function_schema.h>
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

std::vector<c10::IValue> contents_of(Values items) {
  std::vector<c10::IValue> contents;
  contents.reserve(items.size());
  for (const Value* item : items) contents.push_back(item->boxed);
  return contents;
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
  return make_value(list_of(contents_of(items)), depth_around("items", items));
}

Ref<Value> value_from_tuple(Values items) {
  return make_value(c10::ivalue::Tuple::create(contents_of(items)), depth_around("items", items));
}

Ref<Value> value_from_dict(Values keys, Values items) {
  if (keys.size() != items.size())
    throw InvalidArgument("items", "has ", items.size(), " values, but keys has ", keys.size());
  c10::impl::GenericDict dict(common_type(contents_of(keys)), common_type(contents_of(items)));
  for (size_t i = 0; i < keys.size(); ++i) {
    const c10::IValue& key = keys[i]->boxed;
    if (!can_be_key(key)) {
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

int32_t value_other_kind(Value& self) {
  const c10::IValue& value = as(self, value_kind(self) == CAPI_VALUE_OTHER, "of the kind other");
  if (value.isObject()) return CAPI_OTHER_OBJECT;
  if (value.isEnum()) return CAPI_OTHER_ENUM;
  if (value.isGenerator()) return CAPI_OTHER_GENERATOR;
  if (value.isStorage()) return CAPI_OTHER_STORAGE;
  if (value.isStream()) return CAPI_OTHER_STREAM;
  if (value.isFuture()) return CAPI_OTHER_FUTURE;
  if (value.isCapsule()) return CAPI_OTHER_CAPSULE;
  return value.isBlob() ? CAPI_OTHER_BLOB : CAPI_OTHER_UNKNOWN;
}

std::string value_type_name(Value& self) {
  if (self.boxed.isBlob()) return "Blob";  // LibTorch has no type for it
  check_expansion(self.boxed);
  return self.boxed.type()->annotation_str();
}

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

std::tuple<std::vector<std::string>, std::vector<Ref<Value>>> value_fields(Value& self) {
  const c10::IValue& whole = self.boxed;
  std::vector<std::string> names;
  std::vector<Ref<Value>> fields;
  const auto add = [&](const std::string& name, const c10::IValue& field) {
    check_expansion(field);
    names.push_back(name);
    fields.push_back(part_of(self, unshared(field)));
  };
  if (whole.isObject()) {
    const c10::ivalue::Object& object = whole.toObjectRef();
    for (size_t i = 0; i < object.slots().size(); ++i) add(object.type()->getAttributeName(i), object.getSlot(i));
  } else if (whole.isEnum()) {
    add("name", whole.toEnumHolder()->name());
    add("value", whole.toEnumHolder()->value());
  } else {
    as(self, whole.isTuple() && whole.toTupleRef().type()->schema(), "a class object, an enum or a named tuple");
    for (const c10::Argument& field : whole.toTupleRef().type()->schema()->arguments()) {
      add(field.name(), whole.toTupleRef().elements()[names.size()]);
    }
  }
  return {std::move(names), std::move(fields)};
}

}  // namespace capi::runtime
