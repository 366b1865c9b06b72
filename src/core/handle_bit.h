#pragma once

#include <cstdint>

namespace capi {

// A managed handle has its top bit set, which no address has.
inline bool looks_managed(const void* handle) noexcept { return reinterpret_cast<intptr_t>(handle) < 0; }

}  // namespace capi
