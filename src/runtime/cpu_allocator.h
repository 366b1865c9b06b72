// Our CPU allocator, which counts bytes. It is installed when the library loads, unless the host has set one, and
// never removed.
#pragma once

#include <cstdint>

namespace capi::runtime {

bool cpu_allocator_is_ours() noexcept;
int64_t cpu_live_bytes() noexcept;
int64_t cpu_peak_bytes() noexcept;
void reset_cpu_peak() noexcept;

}  // namespace capi::runtime
