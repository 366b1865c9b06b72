// Our CPU allocator, which counts bytes and caches large blocks. It is installed when the library loads, unless the
// host has set one, and never removed.
#pragma once

namespace capi::runtime {

class BlockCache;

bool cpu_allocator_is_ours() noexcept;
// Throws Unsupported if it is not.
void need_our_cpu_allocator();

BlockCache& block_cache() noexcept;
bool is_caching() noexcept;
void set_caching(bool enabled) noexcept;

// Gives back the large blocks, and this thread's small ones.
void trim_caches() noexcept;

// Something found no memory. Until a large block is next needed none is kept, so that what the host now collects
// is there for its second try.
void note_shortage() noexcept;

}  // namespace capi::runtime
