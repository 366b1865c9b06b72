#include "runtime/program/file/schema.h"

#include <cmath>

#include "runtime/weights/source.h"

namespace capi::runtime::program {
namespace {

using at::ScalarType;

template <class Enum>
using Numbering = std::vector<std::pair<int64_t, Enum>>;

const Numbering<ScalarType>& numbering(ScalarType /*type*/) {
  static const Numbering<ScalarType> members = {{1, at::kByte},
                                                {2, at::kChar},
                                                {3, at::kShort},
                                                {4, at::kInt},
                                                {5, at::kLong},
                                                {6, at::kHalf},
                                                {7, at::kFloat},
                                                {8, at::kDouble},
                                                {9, at::kComplexHalf},
                                                {10, at::kComplexFloat},
                                                {11, at::kComplexDouble},
                                                {12, at::kBool},
                                                {13, at::kBFloat16},
                                                {28, at::kUInt16},
                                                {29, at::kFloat8_e4m3fn},
                                                {30, at::kFloat8_e5m2},
                                                {31, at::kFloat8_e4m3fnuz},
                                                {32, at::kFloat8_e5m2fnuz},
                                                {33, at::kFloat8_e8m0fnu},
                                                {34, at::kUInt32},
                                                {35, at::kUInt64}};
  return members;
}

const Numbering<at::Layout>& numbering(at::Layout /*type*/) {
  static const Numbering<at::Layout> members = {{1, at::kSparse},    {2, at::kSparseCsr}, {3, at::kSparseCsc},
                                                {4, at::kSparseBsr}, {5, at::kSparseBsc}, {6, at::kMkldnn},
                                                {7, at::kStrided}};
  return members;
}

const Numbering<at::MemoryFormat>& numbering(at::MemoryFormat /*type*/) {
  using enum at::MemoryFormat;
  static const Numbering<at::MemoryFormat> members = {
      {1, Contiguous}, {2, ChannelsLast}, {3, ChannelsLast3d}, {4, Preserve}};
  return members;
}

}  // namespace

Choice choice_of(const Json& json) {
  if (!json.is_object() || json.size() != 1)
    throw Corrupt("it has ", json.type_name(), " where an object with one member belongs");
  const auto& [tag, value] = *json.get_ref<const Json::object_t&>().begin();
  return {tag, value};
}

const Json::array_t& list_in(const Json& json) {
  if (!json.is_array()) throw Corrupt("it has ", json.type_name(), " where a list belongs");
  return json.get_ref<const Json::array_t&>();
}

const std::string& text_in(const Json& json) {
  if (!json.is_string()) throw Corrupt("it has ", json.type_name(), " where a string belongs");
  const auto& text = json.get_ref<const std::string&>();
  if (!weights::is_text(text)) throw Corrupt("it has a NUL in ", weights::excerpt(text));
  return text;
}

int64_t integer_in(const Json& json) {
  if (!json.is_number_integer() || (json.is_number_unsigned() && json.get<uint64_t>() > INT64_MAX)) {
    throw Corrupt("it has ", json.type_name(), " where a 64-bit integer belongs");
  }
  return json.get<int64_t>();
}

double real_in(const Json& json) {
  if (json == "Infinity") return HUGE_VAL;
  if (json == "-Infinity") return -HUGE_VAL;
  return json == "NaN" ? std::nan("") : json.get<double>();
}

at::Device device_in(const Json& json) {
  const Json index = json.contains("index") && json["index"].is_number() ? json["index"] : Json();
  const std::string text =
      text_in(json.at("type")) + (index.is_null() ? "" : ":" + std::to_string(integer_in(index)));
  try {
    return text;
  } catch (const c10::Error&) {
    throw Corrupt("it has the unknown device ", weights::excerpt(text));
  }
}

template <class Enum>
Enum enum_in(const Json& json) {
  for (const auto& [number, member] : numbering(Enum())) {
    if (number == integer_in(json)) return member;
  }
  throw Corrupt("it has the unknown dtype, layout or memory format ", integer_in(json));
}

template <class Enum>
int64_t enum_number(Enum member) {
  for (const auto& [number, known] : numbering(Enum())) {
    if (known == member) return number;
  }
  throw Unsupported(c10::str("the format of torch.export has no ", member));
}

template ScalarType enum_in(const Json&);
template at::Layout enum_in(const Json&);
template at::MemoryFormat enum_in(const Json&);
template int64_t enum_number(ScalarType);
template int64_t enum_number(at::Layout);
template int64_t enum_number(at::MemoryFormat);

}  // namespace capi::runtime::program
