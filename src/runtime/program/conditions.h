// What an export assumed about its dynamic sizes besides their ranges, such as that one is even. A file has these
// as Python expressions, which are never run: only integer arithmetic on the inputs' sizes is understood.
#pragma once

#include <atomic>
#include <map>

#include "runtime/program/graph.h"

namespace capi::runtime::program {

struct Port;

struct Condition {
  using Term = std::function<c10::IValue(c10::ArrayRef<c10::IValue> inputs)>;

  std::string text;
  Term value;
  std::vector<Term> sizes;  // that it reads
  std::shared_ptr<std::atomic<bool>> has_warned = std::make_shared<std::atomic<bool>>();

  // Given the inputs that are not fixed. Export assumes that no dynamic size is 0 or 1, yet allows those.
  [[nodiscard]] bool allows(c10::ArrayRef<c10::IValue> inputs) const;
};

// The inputs that are not fixed, by their paths with underscores.
using InputPlaces = std::map<std::string, std::pair<size_t, const Port*>>;
InputPlaces input_places(const std::vector<Port>& inputs);

// Nothing for any other Python, or for more than 1,000 characters.
std::optional<Condition> parse_condition(std::string_view text, const InputPlaces& inputs);

}  // namespace capi::runtime::program
