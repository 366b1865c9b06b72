// The boundary: no exception passes it.
#pragma once

#include "capi/types.h"

namespace capi {

capi_error* run_guarded(const char* function, void (*run)(const void*), const void* body);

// Runs `body`, and gives the error for whatever it throws. The catching is out of line, once for all wrappers.
template <class Body>
capi_error* guard(const char* function, const Body& body) {
  return run_guarded(function, [](const void* erased) { (*static_cast<const Body*>(erased))(); }, &body);
}

// For an allocation that failed outside any guard.
capi_error* ran_out_of_memory() noexcept;

// For a published name whose operator the linked LibTorch lacks.
capi_error* unavailable_operator(const char* function, const char* target, const char* version) noexcept;

// For None in a place that was published as required, though LibTorch has since made it optional.
capi_error* missing_argument(const char* function, const char* argument) noexcept;

}  // namespace capi
