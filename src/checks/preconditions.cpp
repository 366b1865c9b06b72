#include "checks/preconditions.h"

#include <algorithm>
#include <cstdlib>

namespace capi::checks {

const bool enabled = [] {
  const char* const choice = std::getenv("CAPI_CHECKS");
  return choice == nullptr || std::string_view(choice) != "0";
}();

Checker checker_for(const c10::FunctionSchema& schema) {
  const std::string name =
      schema.overload_name().empty() ? schema.name() : schema.name() + "." + schema.overload_name();
  const std::span<const Precondition> all = preconditions();
  const auto found = std::ranges::lower_bound(all, name, {}, &Precondition::overload);
  if (!enabled || found == all.end() || found->overload != name) return {};
  std::vector<int> places;
  for (const char* argument : found->reads) {
    if (argument == nullptr) break;
    places.push_back(schema.argumentIndexWithName(argument).value_or(-1));
  }
  return [check = found->check, places](Boxed stack) {
    c10::SmallVector<c10::IValue, 8> given;
    for (const int place : places) given.push_back(stack.at(place));
    check(given);
  };
}

}  // namespace capi::checks
