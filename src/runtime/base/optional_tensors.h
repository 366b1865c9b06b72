#pragma once

#include <ATen/core/List.h>
#include <ATen/core/Tensor.h>

#include <optional>
#include <vector>

namespace capi::runtime {

using OptionalTensors = c10::List<std::optional<at::Tensor>>;

// The form that autograd takes, with an undefined tensor for each None.
inline std::vector<at::Tensor> with_undefined(const OptionalTensors& list) {
  std::vector<at::Tensor> tensors(list.size());
  for (size_t i = 0; i < list.size(); ++i) tensors[i] = list.get(i).value_or(at::Tensor());
  return tensors;
}

}  // namespace capi::runtime
