#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <stdexcept>
#include <string_view>
#include <utility>

namespace capigen {

// A fault in the generator's input. The message is written for the user.
class Error : public std::runtime_error {
 public:
  template <class... Args>
  explicit Error(fmt::format_string<Args...> text, Args&&... args)
      : std::runtime_error(fmt::format(text, std::forward<Args>(args)...)) {}
};

// Runs `step`, and puts `place` (a file, a declaration, an argument) in front of any message it fails with.
template <class Step>
decltype(auto) within(std::string_view place, Step&& step) {
  try {
    return std::forward<Step>(step)();
  } catch (const std::exception& failure) {
    throw Error("{}: {}", place, failure.what());
  }
}

}  // namespace capigen
