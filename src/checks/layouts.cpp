#include <algorithm>

#include "checks/checks.h"
#include "runtime/base/sparse_parts.h"

namespace capi::checks {
namespace {

bool is_mkldnn(const Argument& tensor) { return tensor.value.isTensor() && tensor.value.toTensor().is_mkldnn(); }

}  // namespace

void strided(const Argument& tensor) {
  const at::Tensor* const given = tensor.tensor();
  if (given != nullptr && given->layout() != at::kStrided && !given->is_sparse()) {
    tensor.refuse("has the layout ", given->layout(), ", but must be strided");
  }
}

void not_nested(const Argument& tensor) {
  if (tensor.value.toTensor().is_nested()) tensor.refuse("is nested, but must be an ordinary tensor");
}

void valid_sparse(const Argument& tensor) {
  const at::Tensor* const given = tensor.tensor();
  if (given == nullptr || given->layout() == at::kStrided || !given->is_cpu()) return;
  if (const std::string fault = runtime::sparse_fault(*given); !fault.empty()) tensor.refuse(fault);
}

void mkldnn_not_empty(const Argument& tensor) {
  if (is_mkldnn(tensor) && size(tensor, -2) && size(tensor, -1) == 0)
    tensor.refuse("is a oneDNN tensor, whose last size must not be 0");
}

void mkldnn_float(const Argument& tensor) {
  if (is_mkldnn(tensor) && tensor.value.toTensor().scalar_type() != at::kFloat) {
    tensor.refuse("is a oneDNN tensor, which must be of float32");
  }
}

void mkldnn_new_float(const Argument& dtype, const Argument& self) {
  if (dtype.is_none()) return mkldnn_float(self);
  if (is_mkldnn(self) && dtype.value.toScalarType() != at::kFloat)
    dtype.refuse("must ask for float32 for a oneDNN tensor");
}

void mkldnn_matrix(const Argument& weight, const Argument& input) {
  const at::Tensor* const given = is_mkldnn(input) ? weight.tensor() : nullptr;
  if (given != nullptr && given->dim() != 2) weight.refuse("has ", given->dim(), " dimensions, but needs 2");
}

void nested_dim(const Argument& dim, const Argument& self) {
  const at::Tensor& given = self.value.toTensor();
  if (given.is_nested() && dim.value.isInt() && dim.value.toInt() < 0 && dim.value.toInt() > -given.dim()) {
    dim.refuse("is ", dim.value.toInt(), ", but for a nested tensor it must not be negative");
  }
}

void addressable(const Argument& self, const Argument& size, const Argument& stride,
                 const Argument& storage_offset) {
  const at::Tensor* const given = self.tensor();
  const std::vector<int64_t> sizes = size.value.toIntVector();
  const std::vector<int64_t> strides = stride.value.toIntVector();
  if (given == nullptr || sizes.size() != strides.size() || std::ranges::count(sizes, 0) > 0) return;
  auto last =
      static_cast<double>(storage_offset.is_none() ? given->storage_offset() : storage_offset.value.toInt());
  for (size_t d = 0; d < sizes.size(); ++d)
    last += (static_cast<double>(sizes[d]) - 1) * static_cast<double>(strides[d]);
  if (last * static_cast<double>(given->itemsize()) >= 0x1p62) {
    size.refuse("reaches, with those strides and that offset, the element ", last,
                ", but must stay within the storage");
  }
}

void restridable(const Argument& self, const Argument& sizes_or_tensor, const Argument& memory_format) {
  const at::Tensor* const given = self.tensor();
  if (given == nullptr || memory_format.is_none()) return;
  const at::Tensor* const model = sizes_or_tensor.tensor();
  if (model != nullptr ? model->sizes() == given->sizes() : sizes_or_tensor.integers() == given->sizes().vec())
    unexpanded(self);
}

}  // namespace capi::checks
