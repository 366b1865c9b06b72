#pragma once

#include <array>
#include <charconv>
#include <cmath>
#include <string>

namespace capi::runtime {

// As Python's repr: the shortest digits that give the number back.
inline std::string python_float(double value) {
  const bool positional = value == 0 || (std::abs(value) >= 1e-4 && std::abs(value) < 1e16);
  std::array<char, 32> digits{};
  const auto format = positional ? std::chars_format::fixed : std::chars_format::scientific;
  const std::string text(digits.data(), std::to_chars(digits.begin(), digits.end(), value, format).ptr);
  return positional && text.find('.') == std::string::npos ? text + ".0" : text;
}

}  // namespace capi::runtime
