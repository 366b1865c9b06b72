#pragma once

#include "runtime/program/program.h"

namespace capi::runtime::program {

struct TensorFacts {
  explicit TensorFacts(const at::Tensor& tensor)
      : dtype(tensor.scalar_type()),
        device(tensor.device()),
        sizes(tensor.sizes().vec()),
        strides(tensor.strides().vec()),
        offset(tensor.storage_offset()),
        requires_grad(tensor.requires_grad()) {}

  at::ScalarType dtype;
  at::Device device;
  std::vector<int64_t> sizes;
  std::vector<int64_t> strides;
  int64_t offset;
  bool requires_grad;
};

// The JSON of a captured program, in which each node is an operator and each slot a tensor with those facts. Throws
// Unsupported for an argument that the format cannot hold.
std::string graph_json(const Parts& parts, const std::vector<TensorFacts>& facts);

}  // namespace capi::runtime::program
