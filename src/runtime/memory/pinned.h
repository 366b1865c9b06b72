// Pinned memory, which comes from LibTorch's caching allocator for it and is counted as the CPU's.
#pragma once

namespace capi::runtime {

// Unpins and frees the blocks that no tensor or queued copy uses. It does nothing while a CUDA graph is captured.
void trim_pinned_cache();

}  // namespace capi::runtime
