#pragma once

#include <ATen/core/Tensor.h>

#include <algorithm>
#include <vector>

namespace capi::runtime {

// The gradients that the parameters have.
inline std::vector<at::Tensor> gradients_of(at::TensorList params) {
  std::vector<at::Tensor> grads;
  for (const at::Tensor& param : params) {
    if (const at::Tensor& grad = param.grad(); grad.defined()) grads.push_back(grad);
  }
  return grads;
}

// A _foreach operator is one kernel only for a list of one device and dtype.
inline std::vector<std::vector<at::Tensor>> by_device_and_dtype(at::TensorList tensors) {
  std::vector<std::vector<at::Tensor>> lists;
  for (const at::Tensor& tensor : tensors) {
    const auto list = std::ranges::find_if(lists, [&](const std::vector<at::Tensor>& other) {
      return other.front().device() == tensor.device() && other.front().dtype() == tensor.dtype();
    });
    (list != lists.end() ? *list : lists.emplace_back()).push_back(tensor);
  }
  return lists;
}

}  // namespace capi::runtime
