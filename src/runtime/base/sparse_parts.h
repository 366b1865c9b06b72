#pragma once

#include <ATen/core/Tensor.h>

#include <string>
#include <vector>

namespace capi::runtime {

struct SparsePart {
  const char* name;  // as in Python
  at::Tensor tensor;
};

// The strided tensors that a sparse one is made of, with the values last; none for any other layout.
inline std::vector<SparsePart> sparse_parts(const at::Tensor& tensor) {
  switch (tensor.layout()) {
    case at::kSparse: return {{"indices", tensor._indices()}, {"values", tensor._values()}};
    case at::kSparseCsr:
    case at::kSparseBsr:
      return {{"crow_indices", tensor.crow_indices()},
              {"col_indices", tensor.col_indices()},
              {"values", tensor.detach().values()}};
    case at::kSparseCsc:
    case at::kSparseBsc:
      return {{"ccol_indices", tensor.ccol_indices()},
              {"row_indices", tensor.row_indices()},
              {"values", tensor.detach().values()}};
    default: return {};
  }
}

// LibTorch makes a sparse tensor with no look at its indices, and its kernels then write wherever those point. This
// says what is wrong with them, to continue "the tensor ..."; "" if nothing is, or for any other layout.
std::string sparse_fault(const at::Tensor& tensor);

}  // namespace capi::runtime
