#include "parity/sweep/inputs.h"

#include <ATen/ATen.h>
#include <ATen/CPUGeneratorImpl.h>

#include <algorithm>
#include <map>

#include "parity/sweep/tailored_inputs.h"

namespace {

using Ints = std::vector<int64_t>;

bool is_one_of(const std::string& name, std::initializer_list<std::string_view> names) {
  return std::ranges::find(names, name) != names.end();
}

at::Tensor in_form(const at::Tensor& dense, Form form) {
  switch (form) {
    case Form::NonContiguous: return at::stack({dense, dense}, -1).select(-1, 1);
    case Form::Coo: return dense.to_sparse();
    case Form::Csr: return dense.to_sparse_csr();
    case Form::Mkldnn: return dense.to_mkldnn();
    case Form::Quantized: return at::quantize_per_tensor(dense, 0.01, 2, at::kQUInt8);
    case Form::PerChannel:
      return at::quantize_per_channel(dense, at::full({dense.size(0)}, 0.01, at::kDouble),
                                      at::zeros({dense.size(0)}, at::kLong), 0, at::kQUInt8);
    case Form::Nested: return at::_nested_tensor_from_tensor_list(dense.unbind());
    default: return dense;
  }
}

class Maker {
 public:
  Maker(const Overload& overload, const Recipe& recipe, bool named)
      : overload_(overload), recipe_(recipe), named_(named) {}

  c10::IValue make(const Slot& slot, const std::string& type) {
    if (recipe_.tailored) {
      if (auto value = tailored_input(overload_.schema().name().substr(6), slot)) return with_names(*value);
    }
    if (slot.optional && !recipe_.set_optionals) return {};
    const auto& fallback = overload_.schema().arguments()[slot.index].default_value();
    if (fallback && !fallback->isNone() && type != "options" && (type == "string" || !recipe_.set_optionals)) {
      return type == "double" ? c10::IValue(fallback->toScalar().toDouble()) : *fallback;
    }
    return with_names(by_type(slot, type));
  }

  c10::IValue output(const Slot& slot, const c10::IValue* like) const {
    const auto blank = [](const at::Tensor& model) {
      if (!model.defined()) return at::empty({0});
      return model.layout() == at::kStrided && !model.is_quantized() && !model.is_nested()
                 ? at::zeros(model.sizes(), model.options())
                 : model.clone();
    };
    if (like != nullptr && like->isTensor()) return blank(like->toTensor());
    if (like != nullptr && like->isTensorList()) {
      std::vector<at::Tensor> list = like->toTensorVector();
      std::ranges::transform(list, list.begin(), blank);
      return list;
    }
    if (slot.type == "tensor_list")
      return std::vector{sample(recipe_.shape, recipe_.dtype), sample(recipe_.shape, recipe_.dtype)};
    return at::empty({0}, slot.name == "indices" ? at::kLong : recipe_.dtype);
  }

 private:
  c10::IValue with_names(c10::IValue value) const {
#if __has_include(<ATen/core/Dimname.h>)
    if (named_ && value.isTensor() && value.toTensor().dim() == std::ssize(recipe_.shape) &&
        value.toTensor().is_floating_point()) {
      std::vector<at::Dimname> names;
      for (const c10::IValue& name : dimnames(recipe_.shape.size())) names.push_back(name.toDimname());
      return value.toTensor().rename(names);
    }
#endif
    return value;
  }

  static Values dimnames(size_t count) {
    Values names;
    for (size_t i = 0; i < count; ++i) names.emplace_back("dimname::d" + std::to_string(i));
    return names;
  }

  at::Tensor tensor(const std::string& name) {
    if (is_one_of(name, {"index", "indices", "sorter", "offsets", "repeats", "lengths"}))
      return sample(recipe_.shape, at::kLong) - 1;
    if (is_one_of(name, {"mask", "condition"}) && recipe_.form == Form::Dense)
      return sample(recipe_.shape, at::kBool);
    const at::Tensor dense = sample(recipe_.shape, recipe_.dtype);
    return tensors_++ == 0 || recipe_.all_in_form ? in_form(dense, recipe_.form) : dense;
  }

  int64_t integer(const std::string& name) const {
    if (is_one_of(name, {"dim1", "dim2", "axis1", "end_dim"})) return 1;
    const bool is_place =
        is_one_of(name, {"dim", "dim0", "dimension", "axis", "axis0", "start_dim", "start", "index", "level", "low",
                         "from", "mode", "storage_offset", "source", "batch_dim"});
    return is_place ? 0 : is_one_of(name, {"high", "to", "steps", "window_length"}) ? 3 : 1;
  }

  Ints integers(const Slot& slot) const {
    if (is_one_of(slot.name, {"size", "sizes", "shape", "input_sizes", "input_size", "normalized_shape"}))
      return recipe_.shape;
    if (is_one_of(slot.name, {"dim", "dims", "source", "dims_self", "dims_other"})) return {0};
    Ints list(slot.length > 0 ? slot.length : recipe_.shape.size(), slot.name.ends_with("padding") ? 0 : 1);
    return list;
  }

  c10::IValue by_type(const Slot& slot, const std::string& type) {
    static const std::map<std::string, std::string> strings = {
        {"reduce", "amax"}, {"rounding_mode", "floor"}, {"norm", "ortho"},           {"side", "left"},
        {"indexing", "ij"}, {"padding", "same"},        {"interpolation", "linear"}, {"ord", "fro"},
        {"p", "fro"},       {"equation", "...,..."},    {"driver", "gelsd"},         {"UPLO", "L"}};
    const std::string& name = slot.name;
    if (type == "tensor") return tensor(name);
    if (type == "tensor_list") return std::vector{tensor(name), tensor(name)};
    if (type == "optional_tensor_list") return c10::List<std::optional<at::Tensor>>({tensor("index")});
    if (type == "int") return integer(name);
    if (type == "int_list") return integers(slot);
    if (type == "double") return name == "to" || name == "max" ? 0.75 : 0.5;
    if (type == "double_list") return std::vector{0.5, 1.5};
    if (type == "bool") return recipe_.set_optionals;
    if (type == "bool_list") return std::vector<bool>(slot.length, true);
    if (type == "scalar") return is_one_of(name, {"end", "max", "to"}) ? 3 : recipe_.set_optionals ? 2 : 1;
    if (type == "scalar_list") return std::vector<at::Scalar>{2, 3};
    if (type == "string") return strings.contains(name) ? strings.at(name) : "text";
    if (type == "dimname") return is_one_of(name, {"dim1", "dim2", "end_dim"}) ? "dimname::d1" : "dimname::d0";
    if (type == "dimname_list") return c10::List<std::string>(dimname_texts());
    if (type == "dtype") return recipe_.dtype;
    if (type == "layout") return at::kStrided;
    if (type == "memory_format") return at::MemoryFormat::Contiguous;
    if (type == "device") return at::Device(at::kCPU);
    if (type == "stream") return at::Stream(at::Stream::DEFAULT, at::kCPU);
    if (type == "generator") return at::detail::createCPUGenerator(7);
    if (type == "storage") return sample({64}).storage();
    return c10::ivalue::Tuple::create(Values{recipe_.dtype, {}, {}, {}});
  }

  std::vector<std::string> dimname_texts() const {
    std::vector<std::string> texts;
    for (const c10::IValue& name : dimnames(recipe_.shape.size())) texts.push_back(name.toStringRef());
    return texts;
  }

  const Overload& overload_;
  const Recipe& recipe_;
  [[maybe_unused]] bool named_;
  int tensors_ = 0;
};

// The inputs are made on the CPU.
c10::IValue moved(const c10::IValue& value, at::Device device) {
  if (value.isTensor()) return value.toTensor().to(device);
  if (value.isDevice()) return device;
  if (value.isGenerator() && device.is_cuda()) return at::detail::getCUDAHooks().getNewGenerator(device.index());
  if (value.isTuple()) {  // options
    Values fields = value.toTupleRef().elements().vec();
    fields.at(2) = device;
    return c10::ivalue::Tuple::create(fields);
  }
  if (!value.isList()) return value;
  const c10::impl::GenericList list = value.toList().copy();
  for (size_t i = 0; i < list.size(); ++i) list.set(i, moved(list.get(i), device));
  return list;
}

}  // namespace

at::Tensor sample(at::IntArrayRef shape, at::ScalarType dtype) {
  if (dtype == at::kBool) return at::rand(shape) > 0.4;
  if (at::isIntegralType(dtype, false)) return at::randint(1, 3, shape).to(dtype);
  const at::Tensor real = at::rand(shape, at::kDouble) * 0.8 + 0.1;
  return (at::isComplexType(dtype) ? at::complex(real, 1 - real) : real).to(dtype);
}

std::span<const Recipe> recipes() {
  static const std::vector<Recipe> all = [] {
    const Ints square = {3, 3};
    std::vector<Recipe> list = {
        {.name = "tailored", .shape = square, .tailored = true},
        {.name = "tailored, with optionals", .shape = square, .set_optionals = true, .tailored = true},
        {.name = "matrix, with optionals", .shape = square, .set_optionals = true},
        {"vector", {3}},
        {"one element", {1}},
        {"three dimensions", {3, 3, 3}},
        {"four dimensions", {2, 2, 2, 2}},
        {"zero-dimensional", {}},
        {"empty", {0, 3}},
        {"integer vector", {3}, at::kLong},
        {"non-contiguous", square, at::kFloat, Form::NonContiguous, true},
        {"sparse COO", square, at::kFloat, Form::Coo, true},
        {"sparse COO and dense", square, at::kFloat, Form::Coo},
        {"sparse CSR", square, at::kFloat, Form::Csr, true},
        {"sparse CSR and dense", square, at::kFloat, Form::Csr},
        {"oneDNN", square, at::kFloat, Form::Mkldnn, true},
        {"quantized", square, at::kFloat, Form::Quantized, true},
        {"quantized by channel", square, at::kFloat, Form::PerChannel},
        {"nested", {2, 3, 3}, at::kFloat, Form::Nested, true}};
    for (const at::ScalarType dtype :
         {at::kFloat, at::kDouble, at::kHalf, at::kBFloat16, at::kComplexHalf, at::kComplexFloat,
          at::kComplexDouble, at::kBool, at::kByte, at::kChar, at::kShort, at::kInt, at::kLong, at::kUInt16,
          at::kUInt32, at::kUInt64, at::kFloat8_e5m2, at::kFloat8_e4m3fn}) {
      list.push_back({c10::toString(dtype), square, dtype});
    }
    return list;
  }();
  return all;
}

Values make_inputs(const nlohmann::json& function, const Overload& overload, const Recipe& recipe,
                   const Values& outputs) {
  const auto& params = function.at("params");
  const bool named = std::ranges::any_of(params, [](const nlohmann::json& param) {
    return param.at("type").get<std::string>().starts_with("dimname");
  });
  Maker maker(overload, recipe, named);
  Values values(params.size());
  for (size_t i = 0; i < values.size(); ++i) {
    if (!overload.slots[i].is_out) values[i] = maker.make(overload.slots[i], params[i].at("type"));
  }
  for (size_t i = 0; i < values.size() && overload.slots[i].is_out; ++i) {
    values[i] = maker.output(overload.slots[i], i < outputs.size() ? &outputs[i] : nullptr);
  }
  if (recipe.device.is_cpu()) return values;
  for (c10::IValue& value : values) value = moved(value, recipe.device);
  return values;
}
