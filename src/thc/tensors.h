// The life of a tensor.
#pragma once

#include "thc/call.h"

namespace capi::thc {

// One reference to a tensor that view_of or resized gave.
Made make(const Call& call, at::Tensor value);

// Drops a reference to a tensor of any type, or does nothing for NULL.
void release(void* tensor) noexcept;

}  // namespace capi::thc
