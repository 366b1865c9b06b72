#pragma once

#include <exception>

namespace capi {

// Whether LibTorch or the C++ library threw this for want of memory, on any device.
bool is_out_of_memory(const std::exception& failure);

}  // namespace capi
