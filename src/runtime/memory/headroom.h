#pragma once

#include <cstddef>

namespace capi::runtime {

// The most unused bytes that may stay mapped, given that `cached` are now. Under a limit on address space they
// could make a thread's stack or the host's own allocation fail, and nothing would tell us to give them back.
size_t most_to_keep_mapped(size_t cached) noexcept;

}  // namespace capi::runtime
