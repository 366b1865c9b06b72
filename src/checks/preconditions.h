// How an operator's precondition is run. spec/overrides.yaml says which operators have one, and what it is.
#pragma once

#include <ATen/core/function_schema.h>

#include <array>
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

// For an operator that is called by name, with all its arguments. Throws InvalidArgument.
void check_call(const c10::FunctionSchema& schema, Boxed stack);

}  // namespace capi::checks
