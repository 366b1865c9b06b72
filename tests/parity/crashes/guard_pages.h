// A CPU allocator that puts each block next to memory that cannot be touched, so that an overrun is a crash.
#pragma once

#include <cstdint>

// Only one end of a block can touch a guard. A write into the slack at the other end aborts when the block is
// freed.
enum class GuardedEnd : uint8_t { High, Low };

// Installs the allocator for good, if need be. It refuses blocks over 64 MB.
void use_guard_pages(GuardedEnd end);
