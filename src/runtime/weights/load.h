#pragma once

#include <ATen/core/Tensor.h>

#include <span>
#include <vector>

#include "runtime/weights/catalog.h"

namespace capi::runtime::weights {

// Throws if the entry cannot be loaded.
void check_loadable(const Catalog& catalog, const Entry& entry);

struct Loading {
  std::optional<at::ScalarType> dtype{};  // for the floating-point tensors
  bool mapped = false;                    // where the file holds the bytes as they are needed
};

// All the tensors. Those that share a storage in the file share one in memory.
std::vector<at::Tensor> load_all(const Catalog& catalog, at::Device device, Loading how = {});

// Reads no more of a storage than the tensor spans.
at::Tensor load_one(const Catalog& catalog, const Entry& entry, at::Device device);

}  // namespace capi::runtime::weights
