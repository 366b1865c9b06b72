#pragma once

#include <ATen/core/Tensor.h>

namespace capi::runtime {

// Whether a strided tensor reaches beyond its storage. LibTorch leaves one so when it sets the new sizes and then
// finds that the storage cannot grow, as one over the host's memory cannot.
bool overruns_storage(const at::Tensor& tensor) noexcept;

// Refuses such a tensor, as the argument "self".
void check_bounds(const at::Tensor& self);

}  // namespace capi::runtime
