// The errors that the wrappers make for themselves.
#pragma once

#include "capi/types.h"

namespace capi {

// For an allocation that failed outside any guard.
capi_error* ran_out_of_memory() noexcept;

// For a published name whose operator the linked LibTorch lacks.
capi_error* unavailable_operator(const char* function, const char* target, const char* version) noexcept;

// For None in a place that was published as required, though LibTorch has since made it optional.
capi_error* missing_argument(const char* function, const char* argument) noexcept;

}  // namespace capi
