#pragma once

#include "thc/arguments.h"

namespace capi::thc {

// The indices, which count from `first`, as LibTorch takes them for dimension `dim` of `target`: int64, from 0, on
// its device. A float's fraction is dropped. They are checked here, since a bad one in a kernel ends all use of a
// GPU.
at::Tensor checked_indices(const Operand& indices, int64_t first, const Operand& target, const Int& dim);

}  // namespace capi::thc
