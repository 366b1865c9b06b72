// Our CPU allocator, which counts bytes and caches large blocks. It is installed when the library loads, unless the
// host has set one, and never removed.
#pragma once

#include <cstdint>

namespace capi::runtime {

class BlockCache;

bool cpu_allocator_is_ours() noexcept;
// Throws Unsupported if it is not.
void need_our_cpu_allocator();

BlockCache& block_cache() noexcept;
bool is_caching() noexcept;
void set_caching(bool enabled) noexcept;

int64_t cpu_live_bytes() noexcept;
int64_t cpu_peak_bytes() noexcept;
void reset_cpu_peak() noexcept;

}  // namespace capi::runtime
