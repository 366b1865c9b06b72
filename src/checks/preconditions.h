// How an operator's precondition is run. spec/overrides.yaml says which operators have one, and what it is.
#pragma once

#include <ATen/core/function_schema.h>

#include <array>
#include <functional>
#include <span>
#include <string_view>

namespace capi::checks {

// False if the environment had CAPI_CHECKS=0 when the library was loaded.
extern const bool enabled;

using Boxed = c10::ArrayRef<c10::IValue>;

struct Precondition {
  std::string_view overload;  // aten::sort.values
  void (*check)(Boxed given);
  std::array<const char*, 20> reads;  // the names of the arguments that it is given, and then nullptr
};

// Sorted by overload. The generator writes it.
std::span<const Precondition> preconditions();

// Takes all of the operator's arguments, and throws InvalidArgument. Empty if the operator has no precondition.
using Checker = std::function<void(Boxed stack)>;
Checker checker_for(const c10::FunctionSchema& schema);

}  // namespace capi::checks
