#include "parse/defaults.h"

#include <charconv>
#include <cmath>

#include "support/error.h"
#include "support/text.h"

namespace capigen {
namespace {

bool parse_bool(std::string_view text) {
  if (text != "true" && text != "false") throw Error("'{}' is not true or false", text);
  return text == "true";
}

double parse_double(std::string_view text) {
  double value = 0;
  const char* const last = std::to_address(text.end());
  const auto [end, status] = std::from_chars(std::to_address(text.begin()), last, value);
  if (status != std::errc() || end != last || !std::isfinite(value)) throw Error("'{}' is not a number", text);
  return value;
}

int64_t parse_int(std::string_view text) {
  if (text == "at::Reduction::None") return 0;
  if (text == "at::Reduction::Mean") return 1;
  if (text == "at::Reduction::Sum") return 2;
  return integer(text);
}

// A scalar keeps the kind that it is written in: 1 and 1.0 promote differently.
Default parse_scalar(std::string_view text) {
  if (text == "true" || text == "false") return parse_bool(text);
  if (text.find_first_of(".eE") != std::string_view::npos) return parse_double(text);
  return integer(text);
}

std::vector<int64_t> parse_int_list(std::string_view text, std::optional<size_t> length) {
  std::vector<int64_t> items;
  if (strip_prefix(text, "{") && strip_suffix(text, "}")) {
    for (const std::string_view item : split_list(text)) items.push_back(integer(item));
  } else if (length) {
    items.assign(*length, integer(text));
  } else {
    throw Error("one number stands for a list, and 'size' is missing");
  }
  return items;
}

}  // namespace

Default parse_default(std::string_view text, const Argument& argument, const std::vector<Enum>& enums) {
  const Type& type = *argument.param.type;
  if (type.name == "options") return None{};  // its dtype belongs to the operator, and applies at every arity
  if (argument.param.optional && (text == "{}" || text.ends_with("::nullopt"))) return None{};
  if (type.name == "bool") return parse_bool(text);
  if (type.name == "int") return parse_int(text);
  if (type.name == "double") return parse_double(text);
  if (type.name == "scalar") return parse_scalar(text);
  if (type.name == "string") return unquote(text);
  if (type.name == "int_list") return parse_int_list(text, argument.length);
  if (type.shape == Shape::Enum) return parse_enumerator(text, type.name, enums);
  if (type.shape == Shape::List && text == "{}") return std::vector<int64_t>{};
  throw Error("'{}' is no known default for the type {}", text, type.name);
}

EnumMember parse_enumerator(std::string_view text, std::string_view name, const std::vector<Enum>& enums) {
  const std::string_view last = text.substr(text.rfind(':') + 1);
  for (const Enum& candidate : enums) {
    if (candidate.name != name) continue;
    for (const EnumMember& member : candidate.members) {
      if (text == member.name || last == member.libtorch || last == "k" + member.libtorch) return member;
    }
  }
  throw Error("'{}' is no member of {} in enums.yaml", text, name);
}

}  // namespace capigen
