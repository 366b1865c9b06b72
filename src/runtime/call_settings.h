// The settings that LibTorch keeps for each thread, and that the host makes once for all of them.
#pragma once

#include <c10/util/Exception.h>

namespace capi::runtime {

// Brings this thread's thread count up to date. Every call begins with it.
void apply_thread_count();

// Where the warnings of a call should go; nullptr to leave them to LibTorch.
c10::WarningHandler* chosen_warning_handler() noexcept;

}  // namespace capi::runtime
