#pragma once

#include <atomic>

namespace capi::runtime {

// While this is set, each call on each thread runs it first. It lets one thread leave work for another, which CUDA's
// captures need because only the thread that began one can end it.
inline std::atomic<void (*)() noexcept> errand{nullptr};

}  // namespace capi::runtime
