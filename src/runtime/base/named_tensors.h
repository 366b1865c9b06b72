// Tensors with names, which cross the boundary as two lists.
#pragma once

#include <ATen/core/Tensor.h>

#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "runtime/base/refusals.h"

namespace capi::runtime {

using NamedTensors = std::tuple<std::vector<std::string>, std::vector<at::Tensor>>;

inline void need_a_name_each(at::ArrayRef<std::string_view> names, at::TensorList tensors) {
  if (names.size() != tensors.size()) {
    throw InvalidArgument("tensors", "has ", tensors.size(), " items, but names has ", names.size());
  }
}

}  // namespace capi::runtime
