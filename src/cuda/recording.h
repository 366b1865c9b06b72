#pragma once

#include "runtime/device/toolkit.h"

namespace capi::cuda {

std::unique_ptr<runtime::Recording> begin_recording(std::vector<at::Generator> generators);

}  // namespace capi::cuda
