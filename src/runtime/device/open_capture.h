// The one capture of a CUDA graph that may be in progress. It is known by the number of its stream mode.
#pragma once

#include <memory>

#include "runtime/device/toolkit.h"

namespace capi::runtime {

// Begins it on this thread and the current GPU. It is abandoned if its mode or its thread ends first.
int64_t begin_open_capture();

bool capture_is_open(int64_t mode);

// For an open capture whose mode is this thread's innermost. The capture and the mode end even if this throws.
std::unique_ptr<Recording> end_open_capture();

// Nobody can end that capture any more. On another thread than its own, this takes effect at that one's next call.
void abandon_open_capture(int64_t mode) noexcept;

}  // namespace capi::runtime
