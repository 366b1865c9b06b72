// From C++ exceptions to errors.
#pragma once

#include "capi/types.h"

namespace capi {

// The error for the exception being handled, which came out of `function`. It rethrows only the unwinding of a
// thread that has been cancelled, which must not be stopped.
capi_error* current_exception_as_error(const char* function);

}  // namespace capi
