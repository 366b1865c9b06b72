// c10d reads a tensor's memory as one block, whatever its strides, and only on the group's device.
#pragma once

#include <ATen/core/Tensor.h>

namespace capi::runtime {

// Refuses a tensor that cannot be exchanged, and one that cannot be written.
void need_readable(const at::Tensor& tensor, const char* argument);
void need_writable(const at::Tensor& tensor, const char* argument);

// The elements as such a block, outside autograd: a vector over the tensor's own memory if that will do, or else a
// copy.
at::Tensor as_block(const at::Tensor& tensor, at::Device device);

// Puts a block's values into the tensor that it was made from, and tells autograd that this has changed.
void write_back(const at::Tensor& block, const at::Tensor& tensor);

}  // namespace capi::runtime
