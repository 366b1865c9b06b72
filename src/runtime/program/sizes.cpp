#include "runtime/program/sizes.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <stdexcept>

namespace capi::runtime::program {
namespace {

constexpr int kDeepestSize = 100;

class SizeParser {
 public:
  SizeParser(std::string_view text, Symbols& symbols) : rest_(text), symbols_(symbols) {}

  Size whole() {
    Size size = term(0);
    if (!rest_.empty()) fail();
    return size;
  }

 private:
  [[noreturn]] static void fail() { throw std::invalid_argument("a size is not in the notation of SymPy's srepr"); }

  bool skip(std::string_view sign) {
    if (!rest_.starts_with(sign)) return false;
    rest_.remove_prefix(sign.size());
    return true;
  }

  std::string_view word() {
    const auto is_in_word = [](char c) {
      return (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') ||
             std::string_view("_-+.'=").find(c) != std::string_view::npos;
    };
    const std::string_view found = rest_.substr(0, std::ranges::find_if_not(rest_, is_in_word) - rest_.begin());
    if (found.empty()) fail();
    rest_.remove_prefix(found.size());
    return found;
  }

  // A word that is no integer, such as 's0' or positive=True, comes back as a call with no arguments.
  Size term(int depth) {
    if (depth == kDeepestSize) fail();
    Size size{.form = Size::Form::Call, .function = rest_.starts_with('(') ? "" : std::string(word())};
    const char* const end = size.function.data() + size.function.size();
    const auto parsed = std::from_chars(size.function.data(), end, size.number);
    if (parsed.ec == std::errc() && parsed.ptr == end) return {.number = size.number};
    if (!skip("(")) return size;
    while (!skip(")")) {
      size.arguments.push_back(term(depth + 1));
      if (!skip(", ") && !skip(",") && !rest_.starts_with(')')) fail();
    }
    if (size.arguments.empty()) return size;
    const Size& first = size.arguments[0];
    if (size.function == "Integer") return first;
    if (size.function != "Symbol") return size;
    if (first.function.size() < 3) fail();
    return {Size::Form::Symbol,
            static_cast<int64_t>(symbols_.number_of(first.function.substr(1, first.function.size() - 2)))};
  }

  std::string_view rest_;
  Symbols& symbols_;
};

// A long double holds every int64 exactly, and infinity too.
using Bound = long double;

Bound as_bound(int64_t value) {
  return value == INT64_MAX ? HUGE_VALL : value == INT64_MIN ? -HUGE_VALL : static_cast<Bound>(value);
}

int64_t as_limit(Bound value) {
  return value >= as_bound(INT64_MAX - 1)   ? INT64_MAX
         : value <= as_bound(INT64_MIN + 1) ? INT64_MIN
                                            : static_cast<int64_t>(value);
}

// For an operation whose extremes are at the ends of its operands' ranges.
Range at_the_ends(Range a, Range b, Bound (*operation)(Bound, Bound)) {
  Range result{INT64_MAX, INT64_MIN};
  for (const int64_t x : {a.least, a.most}) {
    for (const int64_t y : {b.least, b.most}) {
      const Bound value = operation(as_bound(x), as_bound(y));
      if (std::isnan(value)) return {};
      result = {std::min(result.least, as_limit(value)), std::max(result.most, as_limit(value))};
    }
  }
  return result;
}

Range combined(std::string_view function, Range a, Range b) {
  if (function == "Add") return at_the_ends(a, b, [](Bound x, Bound y) { return x + y; });
  if (function == "Mul") return at_the_ends(a, b, [](Bound x, Bound y) { return x == 0 || y == 0 ? 0 : x * y; });
  if (function == "Max") return {std::max(a.least, b.least), std::max(a.most, b.most)};
  if (function == "Min") return {std::min(a.least, b.least), std::min(a.most, b.most)};
  if (b.least <= 0 || a.least < 0) return {};
  if (function == "FloorDiv" || function == "CleanDiv")
    return at_the_ends(a, b, [](Bound x, Bound y) { return std::floor(x / y); });
  if (function == "Pow") return at_the_ends(a, b, [](Bound x, Bound y) { return std::round(std::pow(x, y)); });
  if (function != "Mod" && function != "PythonMod") return {};
  return a.is_exact() && b.is_exact() ? Range{a.least % b.least, a.least % b.least} : Range{0, b.most};
}

}  // namespace

size_t Symbols::number_of(std::string_view name) {
  const auto [found, is_new] = numbers.emplace(name, names.size());
  if (is_new) {
    names.emplace_back(name);
    ranges.emplace_back();
  }
  return found->second;
}

Range Size::range(std::span<const Range> symbols) const {
  if (form == Form::Integer) return {number, number};
  if (form == Form::Symbol) return symbols[number];
  if (arguments.size() < 2) return {};
  Range result = arguments[0].range(symbols);
  for (size_t i = 1; i < arguments.size(); ++i) result = combined(function, result, arguments[i].range(symbols));
  return result;
}

std::string Size::text(const Symbols& symbols) const {
  if (form == Form::Integer) return std::to_string(number);
  if (form == Form::Symbol) return symbols.names[number];
  static const std::map<std::string_view, std::string_view> signs = {
      {"Add", " + "}, {"Mul", "*"},         {"FloorDiv", "//"}, {"CleanDiv", "//"},
      {"Mod", " % "}, {"PythonMod", " % "}, {"Pow", "**"}};
  const auto sign = signs.find(function);
  std::string joined;
  for (const Size& argument : arguments) {
    const bool binds_less = sign != signs.end() && function != "Add" && signs.contains(argument.function);
    if (!joined.empty()) joined += sign != signs.end() ? sign->second : ", ";
    joined += binds_less ? "(" + argument.text(symbols) + ")" : argument.text(symbols);
  }
  return sign != signs.end() ? joined : arguments.empty() ? function : function + "(" + joined + ")";
}

void Size::add_symbols(std::vector<size_t>& found) const {
  if (form == Form::Symbol && std::ranges::count(found, static_cast<size_t>(number)) == 0) found.push_back(number);
  for (const Size& argument : arguments) argument.add_symbols(found);
}

Size parse_size(std::string_view text, Symbols& symbols) {
  constexpr size_t kLongest = 100'000;
  if (text.size() > kLongest) throw std::invalid_argument("a size is longer than the limit of 100000 characters");
  return SizeParser(text, symbols).whole();
}

}  // namespace capi::runtime::program
