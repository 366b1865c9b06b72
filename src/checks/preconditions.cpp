#include "checks/preconditions.h"

#include <algorithm>
#include <cstdlib>

namespace capi::checks {

const bool enabled = [] {
  const char* const choice = std::getenv("CAPI_CHECKS");
  return choice == nullptr || std::string_view(choice) != "0";
}();

void check_call(const c10::FunctionSchema& schema, Boxed stack) {
  const std::string name =
      schema.overload_name().empty() ? schema.name() : schema.name() + "." + schema.overload_name();
  const std::span<const Precondition> all = preconditions();
  const auto found = std::ranges::lower_bound(all, name, {}, &Precondition::overload);
  if (!enabled || found == all.end() || found->overload != name) return;
  c10::SmallVector<c10::IValue, 8> given;
  for (const char* argument : found->reads) {
    if (argument == nullptr) break;
    given.push_back(stack.at(schema.argumentIndexWithName(argument).value_or(-1)));
  }
  found->check(given);
}

}  // namespace capi::checks
