// Fits the host's values to the schema of a method or an operator, as Python does with its own.
#pragma once

#include <ATen/core/function_schema.h>

#include "runtime/base/types.h"

namespace capi::runtime {

// Why the arguments do not fit.
struct Mismatch : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Appends a value for each of the schema's arguments that `stack` does not have yet. The keywords name the last of
// `arguments`. Containers are copied, so the callee can change no value of the host's. Gives how many
// arguments became another kind.
int push_arguments(const c10::FunctionSchema& schema, Values arguments, at::ArrayRef<std::string_view> keywords,
                   std::vector<c10::IValue>& stack);

// One value, in the same way. Throws Mismatch.
c10::IValue conformed(const c10::IValue& value, const c10::TypePtr& type);

}  // namespace capi::runtime
