#pragma once

#include <c10/core/DeviceGuard.h>

namespace capi::runtime {

// Stands around each use of a stream or an event. c10's own functions for those go back to the current GPU in a way
// that creates a context on it, which takes hundreds of megabytes of a GPU that may be another process's. This
// guard goes back without one.
using OnDevice = c10::OptionalDeviceGuard;

}  // namespace capi::runtime
