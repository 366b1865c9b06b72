#include "runtime/program/dim_order.h"

#include <ATen/ops/empty_permuted.h>

#include <algorithm>
#include <numeric>

namespace capi::runtime::program {
namespace {

bool lies_in_order(const at::Tensor& tensor, at::IntArrayRef dim_order) {
  int64_t stride = 1;
  for (size_t i = dim_order.size(); i-- > 0;) {
    const int64_t size = tensor.size(dim_order[i]);
    if (size == 0) return true;
    if (size > 1 && tensor.stride(dim_order[i]) != stride) return false;
    stride *= size;
  }
  return true;
}

}  // namespace

std::vector<int64_t> dim_order_of(at::IntArrayRef strides) {
  std::vector<int64_t> order(strides.size());
  std::iota(order.begin(), order.end(), 0);
  if (std::ranges::count(strides, 0) == 0)
    std::ranges::stable_sort(order, std::greater(), [&](int64_t dim) { return strides[dim]; });
  return order;
}

at::Tensor in_dim_order(const at::Tensor& tensor, at::IntArrayRef dim_order) {
  if (tensor.dim() != std::ssize(dim_order) || lies_in_order(tensor, dim_order)) return tensor;
  return at::empty_permuted(tensor.sizes(), dim_order, tensor.options()).copy_(tensor);
}

}  // namespace capi::runtime::program
