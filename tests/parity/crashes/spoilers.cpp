#include "parity/crashes/spoilers.h"

#include <ATen/ATen.h>

#include <limits>

namespace {

using Spoilers = std::vector<Spoiler>;
using Sizes = std::vector<int64_t>;

constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
constexpr double kInfinity = std::numeric_limits<double>::infinity();

// The last three become 0, 1 and -1 where a kernel narrows them to an int.
const Sizes kIntegers = {-1,        0,         1,         2,         3,
                         -7,        100,       -10000,    INT32_MAX, INT32_MIN,
                         INT64_MAX, INT64_MIN, 1LL << 31, 1LL << 62, (1LL << 40) + 1,
                         UINT32_MAX};
const std::vector<double> kDoubles = {kNan, kInfinity, -kInfinity, -1.0, 0.0, 1e-30, 1e30, -1e30};
const std::vector<at::ScalarType> kOtherDtypes = {at::kFloat,    at::kDouble,       at::kHalf,
                                                  at::kBFloat16, at::kComplexFloat, at::kLong,
                                                  at::kInt,      at::kByte,         at::kBool};

at::Tensor as_dense(const at::Tensor& tensor) {
  if (tensor.is_quantized()) return tensor.dequantize();
  return tensor.is_nested() ? tensor.to_padded_tensor(0) : tensor.to_dense();
}

at::Tensor in_layout_of(const at::Tensor& dense, const at::Tensor& model) {
  if (model.is_quantized()) return at::quantize_per_tensor(dense, 0.01, 2, model.scalar_type());
  if (model.is_nested()) return at::_nested_tensor_from_tensor_list(dense.unbind());
  if (model.is_mkldnn()) return dense.to_mkldnn();
  return model.layout() == at::kStrided ? dense : dense.to_sparse(model.layout());
}

// The values are repeated or cut off, so that indices stay in range.
at::Tensor with_sizes(const at::Tensor& dense, const Sizes& sizes) {
  if (dense.numel() == 0) return at::ones(sizes, dense.options());
  const at::Tensor places = at::arange(c10::multiply_integers(sizes)) % dense.numel();
  return dense.flatten().index_select(0, places).view(sizes).clone();
}

void spoil_tensor(const at::Tensor& valid, Spoilers& spoilers) {
  const auto add = [&](const std::string& name, const std::function<at::Tensor(const at::Tensor&)>& change) {
    spoilers.push_back({name, [=] { return in_layout_of(change(as_dense(valid)), valid); }});
  };
  const auto reshape = [&](const std::string& name, const Sizes& sizes) {
    add(name, [=](const at::Tensor& dense) { return with_sizes(dense, sizes); });
  };
  const Sizes sizes = valid.is_nested() ? Sizes{2, 3, 3} : valid.sizes().vec();
  reshape("empty", {0});
  reshape("0-dimensional", {});
  reshape("flat", {c10::multiply_integers(sizes)});
  for (const bool first : {true, false}) {
    Sizes changed = sizes;
    changed.insert(first ? changed.begin() : changed.end(), first ? 2 : 1);
    reshape("one more dimension", changed);
    if (!sizes.empty()) reshape("one less dimension", Sizes(sizes.begin() + first, sizes.end() - !first));
  }
  for (size_t dim = 0; dim < sizes.size(); ++dim) {
    for (const int64_t size : std::set<int64_t>{0, 1, sizes[dim] - 1, sizes[dim] + 1, (sizes[dim] * 2) + 30}) {
      Sizes changed = sizes;
      changed[dim] = size;
      if (size >= 0 && size != sizes[dim]) reshape(c10::str("size ", size, " in dimension ", dim), changed);
    }
  }
  add("expanded", [=](const at::Tensor& dense) { return with_sizes(dense, {}).expand(sizes); });
  for (const at::ScalarType dtype : kOtherDtypes) {
    if (dtype != valid.scalar_type())
      add(c10::toString(dtype), [=](const at::Tensor& dense) { return dense.to(dtype); });
  }

  const auto fill = [&](const at::Scalar& value) {
    add(c10::str(value, " everywhere"), [=](const at::Tensor& dense) { return at::full_like(dense, value); });
    for (const int64_t place : {0, -1}) {
      add(c10::str(value, place == 0 ? " first" : " last"), [=](const at::Tensor& dense) {
        const at::Tensor copy = dense.clone(at::MemoryFormat::Contiguous);
        copy.view(-1).select(0, place).fill_(value);
        return copy;
      });
    }
  };
  if (at::isIntegralType(valid.scalar_type(), false)) {
    for (const int64_t value : Sizes{-1, 0, 100, -10000, INT32_MAX, INT32_MIN, 1LL << 62, INT64_MAX, INT64_MIN})
      fill(value);
  } else if (valid.scalar_type() != at::kBool) {
    for (const double value : {kNan, kInfinity, -1.0, 0.0, 1e30}) fill(value);
  }
}

void spoil_item(const c10::IValue& valid, const std::string& type, Spoilers& spoilers) {
  const auto add = [&](const c10::IValue& value) { spoilers.push_back({c10::str(value), [=] { return value; }}); };
  if (valid.isTensor() && valid.toTensor().defined()) spoil_tensor(valid.toTensor(), spoilers);
  if (type == "int" || type == "scalar") std::ranges::for_each(kIntegers, add);
  if (type == "int" && valid.isInt() && std::abs(valid.toInt()) < INT32_MAX) add(valid.toInt() + 1);
  if (type == "double" || type == "scalar") std::ranges::for_each(kDoubles, add);
  if (type == "bool") add(!valid.isBool() || !valid.toBool());
  const bool is_dimname = valid.isString() && valid.toStringRef().starts_with("dimname::");
  if (is_dimname) std::ranges::for_each(std::array{"dimname::*", "dimname::other"}, add);
  if (type == "string" && !is_dimname) std::ranges::for_each(std::array{"", "other"}, add);
  if (type == "dtype") std::ranges::for_each(kOtherDtypes, add);
  if (type != "options") return;
  for (const at::ScalarType dtype : kOtherDtypes) {
    const c10::IValue layout = valid.isTuple() ? valid.toTupleRef().elements()[1] : c10::IValue();
    add(c10::ivalue::Tuple::create(Values{dtype, layout, {}, {}}));
  }
}

c10::IValue list_of(const Values& items, const std::string& type) {
  const bool optional = type == "optional_tensor_list";
  c10::TypePtr kind = c10::AnyType::get();
  if (type == "int_list") kind = c10::IntType::get();
  if (type == "double_list") kind = c10::FloatType::get();
  if (type == "bool_list") kind = c10::BoolType::get();
  if (type.ends_with("tensor_list"))
    kind = optional ? c10::TypePtr(c10::OptionalType::ofTensor()) : c10::TensorType::get();
  c10::impl::GenericList list(kind);
  for (const c10::IValue& item : items) list.push_back(item);
  return list;
}

void spoil_list(const Values& valid, const std::string& type, Spoilers& spoilers) {
  const std::string item_type = type.substr(0, type.rfind('_'));
  const auto add = [&](const std::string& name, const Values& items) {
    spoilers.push_back({name, [=] { return fresh_copy(list_of(items, type)); }});
  };
  add("an empty list", {});
  if (valid.empty()) {
    for (const int64_t value : type == "int_list" ? kIntegers : Sizes()) add(c10::str("just ", value), {value});
    return;
  }
  add("one item", {valid.front()});
  add("one less item", {valid.begin(), valid.end() - 1});
  Values longer = valid;
  longer.push_back(valid.back());
  add("one more item", longer);
  for (const size_t place : std::set<size_t>{0, valid.size() / 2, valid.size() - 1}) {
    Spoilers of_item;
    spoil_item(valid[place], item_type, of_item);
    if (type == "optional_tensor_list") of_item.push_back({"None", [] { return c10::IValue(); }});
    for (const Spoiler& spoiler : of_item) {
      spoilers.push_back({c10::str(spoiler.name, " at ", place), [=] {
                            const c10::impl::GenericList list = fresh_copy(list_of(valid, type)).toList();
                            list.set(place, spoiler.make());
                            return list;
                          }});
    }
  }
  if (type != "int_list" || valid.size() == 1) return;
  for (const int64_t value : kIntegers) add(c10::str(value, " throughout"), Values(valid.size(), value));
}

}  // namespace

std::vector<Spoiler> spoilers_of(const c10::IValue& valid, const Slot& slot) {
  Spoilers spoilers;
  if (slot.optional && !valid.isNone()) spoilers.push_back({"None", [] { return c10::IValue(); }});
  if (slot.type == "tensor" && valid.isNone()) {
    for (const Sizes& sizes : {Sizes{}, Sizes{0}, Sizes{1}, Sizes{7, 7}})
      spoilers.push_back({c10::str("of sizes ", sizes), [=] { return at::ones(sizes); }});
  }
  if (slot.type.ends_with("_list")) {
    spoil_list(valid.isNone() ? Values() : valid.toListRef().vec(), slot.type, spoilers);
  } else {
    spoil_item(valid, slot.type, spoilers);
  }
  return spoilers;
}

c10::IValue fresh_copy(const c10::IValue& value) {
  if (value.isTensor() && value.toTensor().defined()) return value.toTensor().clone();
  if (!value.isList()) return value;
  const c10::impl::GenericList list = value.toList().copy();
  for (size_t i = 0; i < list.size(); ++i) list.set(i, fresh_copy(list.get(i)));
  return list;
}
