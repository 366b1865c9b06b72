// From C++ exceptions to errors.
#pragma once

#include "capi/types.h"

namespace capi {

// The error for the exception being handled, which came out of `function`. It rethrows only the unwinding of a
// thread that has been cancelled, which must not be stopped.
capi_error* current_exception_as_error(const char* function);

// Takes over the error that a callback returned, and carries it through LibTorch to current_exception_as_error.
[[noreturn]] void throw_host_error(capi_error* error);

}  // namespace capi
