// From C++ exceptions to errors.
#pragma once

#include <exception>

#include "capi/types.h"

namespace capi {

[[gnu::tls_model("initial-exec")]] inline constinit thread_local bool is_prepared_to_throw = false;

// A thread's first exception allocates its bookkeeping, and the loader aborts if it cannot. So that running out of
// memory can be reported, each call does that beforehand.
inline void prepare_to_throw() noexcept {
  if (is_prepared_to_throw) return;
  is_prepared_to_throw = true;
  const std::exception_ptr unused = std::current_exception();
}

// The error for the exception being handled, which came out of `function`. It rethrows only the unwinding of a
// thread that has been cancelled, which must not be stopped.
capi_error* current_exception_as_error(const char* function);

// Takes over the error that a callback returned, and carries it through LibTorch to current_exception_as_error.
[[noreturn]] void throw_host_error(capi_error* error);

}  // namespace capi
