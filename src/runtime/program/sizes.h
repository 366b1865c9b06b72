// Dynamic sizes. A file has them as SymPy's srepr prints them, such as Add(Symbol('s0', integer=True), Integer(1)).
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace capi::runtime::program {

// INT64_MIN and INT64_MAX stand for no limit.
struct Range {
  int64_t least = INT64_MIN;
  int64_t most = INT64_MAX;

  [[nodiscard]] bool is_exact() const { return least == most; }
};

// The symbols of one program, numbered as they are met.
struct Symbols {
  std::vector<std::string> names;
  std::vector<Range> ranges;
  std::map<std::string, size_t, std::less<>> numbers;

  size_t number_of(std::string_view name);
};

struct Size {
  enum class Form : uint8_t { Integer, Symbol, Call };

  Form form = Form::Integer;
  int64_t number = 0;  // the integer, or the symbol's number
  std::string function{};
  std::vector<Size> arguments{};

  // Given a range for each symbol. With a function that it does not know, there is no limit.
  [[nodiscard]] Range range(std::span<const Range> symbols) const;

  // As Python would write it: "2*s0 + 1".
  [[nodiscard]] std::string text(const Symbols& symbols) const;
  void add_symbols(std::vector<size_t>& found) const;
};

// Throws std::invalid_argument.
Size parse_size(std::string_view text, Symbols& symbols);

}  // namespace capi::runtime::program
