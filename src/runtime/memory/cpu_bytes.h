// How many bytes the CPU allocator has given out.
#pragma once

#include <cstdint>

namespace capi::runtime {

// Gives how many more could be held without passing a tenth over the most there has ever been.
int64_t count_allocated(int64_t bytes) noexcept;
void count_freed(int64_t bytes) noexcept;

int64_t cpu_live_bytes() noexcept;

// These two may be off by 64 KiB for each other thread that has run since cpu_live_bytes was last called.
int64_t cpu_live_bytes_roughly() noexcept;
int64_t cpu_peak_bytes() noexcept;

void reset_cpu_peak() noexcept;

}  // namespace capi::runtime
