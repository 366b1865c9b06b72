#pragma once

#include <functional>
#include <memory>

namespace capi::runtime {

// Has the process's exit give an operation a moment to end, for as long as that test of it lives. Gloo's threads
// abort if they finish one after LibTorch has shut down.
void hold_up_exit_until(const std::shared_ptr<const std::function<bool()>>& is_over);

}  // namespace capi::runtime
