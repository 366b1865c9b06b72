// The part of src/runtime that a context holds.
#pragma once

#include "runtime/base/thread_modes.h"

namespace capi {

using runtime::ContextPin;
using runtime::ThreadModes;

}  // namespace capi
