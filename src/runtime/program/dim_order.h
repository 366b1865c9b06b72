// The order of a tensor's dimensions in memory, from the outermost.
#pragma once

#include <ATen/core/Tensor.h>

namespace capi::runtime::program {

// An expanded tensor has no order of its own, and gets the usual one.
std::vector<int64_t> dim_order_of(at::IntArrayRef strides);

// The tensor itself if it is dense in that order, and otherwise a copy that is.
at::Tensor in_dim_order(const at::Tensor& tensor, at::IntArrayRef dim_order);

}  // namespace capi::runtime::program
