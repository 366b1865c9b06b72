#include "parity/sweep/distinct_values.h"

#include <ATen/ATen.h>
#include <ATen/CPUGeneratorImpl.h>
#include <ATen/EmptyTensor.h>

#include <algorithm>

#include "support/manifest.h"

namespace {

// Calls that take these are only made to be refused, before the object is looked at, so any object stands in.
bool is_our_object(const std::string& type) {
  const auto& types = manifest().at("types");
  return types.contains(type) && types.at(type).at("shape").get<std::string>().ends_with("handle");
}

}  // namespace

c10::IValue DistinctValues::remember(c10::IValue object) { return objects_.emplace_back(std::move(object)); }

c10::IValue DistinctValues::make_list(const std::string& type, size_t length) {
  if (type == "optional_tensor_list") {
    return c10::List<std::optional<at::Tensor>>(
        {make("tensor").toTensor(), std::nullopt, make("tensor").toTensor()});
  }
  const std::string item = type.substr(0, type.size() - 5);
  if (item == "tensor") return std::vector{make(item).toTensor(), make(item).toTensor()};
  c10::impl::GenericList list(c10::AnyType::get());
  for (size_t i = 0; i < length; ++i) list.push_back(make(item));
  return list;
}

c10::IValue DistinctValues::make(const std::string& type, size_t length) {
  const int64_t n = ++next_;
  // Not by the dispatcher, which may be recording.
  if (type.ends_with("tensor")) return remember(at::Tensor(at::detail::empty_cpu({1}, at::kFloat)));
  if (type.ends_with("generator")) return remember(at::detail::createCPUGenerator());
  if (type.ends_with("storage")) return remember(at::detail::empty_cpu({1}, at::kFloat).storage());
  if (is_our_object(type))
    return remember(c10::IValue::make_capsule(c10::make_intrusive<torch::CustomClassHolder>()));
  if (type.ends_with("_list")) return make_list(type, length);
  if (type == "bool") return ((++bools_ >> round_) & 1) != 0;
  if (type == "int")
    return round_ == 0 ? 3 + n : (int64_t{1} << 54) + (2 * n) + 1;  // no double holds the large one
  if (type == "double") return 0.1 + static_cast<double>(n);
  if (type == "string") return "text é " + std::to_string(n);
  if (type == "dimname") return "dimname::d" + std::to_string(n);
  if (type == "dtype") return (n + (int64_t{9} * round_)) % static_cast<int64_t>(at::ScalarType::Undefined);
  if (type == "layout") return n % static_cast<int64_t>(at::Layout::NumOptions);
  if (type == "memory_format" || type == "qscheme") return n % 4;
  if (type == "device_type") return static_cast<int64_t>(at::kCPU);
  if (type == "device") return at::Device(n % 2 == 0 ? at::kCUDA : at::kXPU, static_cast<c10::DeviceIndex>(n % 60));
  if (type == "stream") return at::Stream(at::Stream::UNSAFE, make("device").toDevice(), 1000 + n);
  if (type == "options") {
    return c10::ivalue::Tuple::create(Values{make("dtype"), make("layout"), make("device"),
                                             make("bool").toBool() ? c10::IValue(true) : c10::IValue()});
  }
  if (type == "scalar" && n % 4 == 3) return c10::complex<double>(make("double").toDouble(), -0.25);
  if (type == "scalar") return make(n % 4 == 2 && round_ == 1 ? "bool" : n % 2 == 0 ? "double" : "int");
  return n;  // the caller makes up the rest, such as buffers
}

Values DistinctValues::params_of(const nlohmann::json& function) {
  Values params;
  for (const auto& param : function.at("params")) {
    const bool narrow = param.at("name") == "device_index";
    const size_t length = param.at("type") == "bool_list" ? param.at("length").get<size_t>() : 1 + (next_ % 3);
    params.push_back(narrow ? c10::IValue(++next_) : make(param.at("type"), length));
  }
  return params;
}

bool DistinctValues::all_released() const {
  return std::ranges::all_of(objects_, [](const c10::IValue& object) { return object.use_count() == 1; });
}

bool identical(const c10::IValue& left, const c10::IValue& right) {
  if (left.isList() && right.isList()) return std::ranges::equal(left.toListRef(), right.toListRef(), identical);
  if (left.tagKind() != right.tagKind()) return false;
  if (left.isTensor() || left.isGenerator() || left.isStorage()) return left.is(right);
  if (left.isComplexDouble()) return left.toComplexDouble() == right.toComplexDouble();
  if (left.isStream()) return left.toStream() == right.toStream();
  return left == right;
}

std::string difference(const Values& actual, const Values& expected) {
  const auto show = [](const c10::IValue& value) {
    return value.isTensor() || value.isTensorList() ? value.tagKind() : c10::str(value.tagKind(), " ", value);
  };
  if (actual.size() != expected.size()) return c10::str(actual.size(), " values instead of ", expected.size());
  for (size_t i = 0; i < actual.size(); ++i) {
    if (identical(actual[i], expected[i])) continue;
    return c10::str("value ", i, " is ", show(actual[i]), ", not the expected ", show(expected[i]));
  }
  return {};
}
