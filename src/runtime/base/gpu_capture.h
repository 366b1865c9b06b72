// Whether a CUDA graph is being captured. Freeing GPU memory or a graph at that time would spoil the capture, and a
// garbage collector may release an object at any time.
#pragma once

#include <memory>

namespace capi::runtime {

// False if a capture is in progress already. LibTorch's random generators can follow only one at a time.
bool claim_gpu_capture();

// Also drops what has been waiting for that.
void finish_gpu_capture() noexcept;

bool gpu_capture_is_in_progress();
bool this_thread_captures_a_gpu();

// Drops the reference at once, or else when the capture that is in progress ends.
void release_outside_gpu_capture(std::shared_ptr<void> object) noexcept;

}  // namespace capi::runtime
