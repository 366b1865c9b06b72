// LibTorch keeps a warning handler for each thread, and the host chooses once for all of them.
#pragma once

#include <c10/util/Exception.h>

#include <atomic>

namespace capi::runtime {

// Where the warnings of a call should go; nullptr to leave them to LibTorch.
extern std::atomic<c10::WarningHandler*> chosen_warning_handler;

}  // namespace capi::runtime
