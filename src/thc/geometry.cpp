#include "thc/geometry.h"

#include <ATen/ops/empty.h>

#include <algorithm>

namespace capi::thc {
namespace {

// a * b + c
int64_t multiply_add(int64_t a, int64_t b, int64_t c) {
  int64_t result = 0;
  if (__builtin_mul_overflow(a, b, &result) || __builtin_add_overflow(result, c, &result)) {
    throw std::overflow_error("the sizes and strides reach beyond any memory");
  }
  return result;
}

// How many elements lie from the first to the last.
int64_t extent(at::IntArrayRef sizes, at::IntArrayRef strides) {
  int64_t total = 1;
  for (size_t d = 0; d < sizes.size(); ++d) total = multiply_add(sizes[d] - 1, strides[d], total);
  return total;
}

bool already_has(const at::Tensor& old, at::IntArrayRef sizes, at::IntArrayRef strides) {
  if (old.sizes() != sizes) return false;
  for (size_t d = 0; d < std::min(sizes.size(), strides.size()); ++d) {
    if (strides[d] >= 0 && strides[d] != old.strides()[d]) return false;
  }
  return true;
}

at::DimVector completed(at::IntArrayRef sizes, at::IntArrayRef given) {
  at::DimVector strides(sizes.size());
  for (size_t d = sizes.size(); d-- > 0;) {
    if (d < given.size() && given[d] >= 0) {
      strides[d] = given[d];
    } else {
      strides[d] = d + 1 == sizes.size() ? 1 : multiply_add(sizes[d + 1], strides[d + 1], 0);
    }
  }
  return strides;
}

}  // namespace

at::Tensor view_of(const at::Tensor& base, at::IntArrayRef sizes, at::IntArrayRef strides, int64_t offset) {
  const c10::DispatchKeySet keys(base.is_cuda() ? c10::DispatchKey::CUDA : c10::DispatchKey::CPU);
  auto impl = c10::make_intrusive<c10::TensorImpl>(c10::Storage(base.storage()), keys, base.dtype());
  if (sizes.empty() || std::ranges::count(sizes, 0) > 0) {
    const int64_t count = sizes.empty() ? 1 : 0;
    impl->set_sizes_and_strides(at::IntArrayRef(count), at::IntArrayRef{1}, offset);
  } else {
    impl->set_sizes_and_strides(sizes, strides, offset);
  }
  if (!base.is_inference()) impl->set_version_counter(base.unsafeGetTensorImpl()->version_counter());
  return at::Tensor(std::move(impl));
}

at::Tensor view_of(const at::Tensor& base) {
  return view_of(base, base.sizes(), base.strides(), base.storage_offset());
}

at::Tensor empty_tensor(at::ScalarType dtype) { return at::empty({0}, at::dtype(dtype)); }

at::IntArrayRef positive_prefix(at::IntArrayRef sizes) {
  return sizes.slice(0, std::ranges::find_if(sizes, [](int64_t size) { return size <= 0; }) - sizes.begin());
}

at::Tensor resized(const at::Tensor& old, at::Device device, at::IntArrayRef sizes, at::IntArrayRef strides) {
  sizes = positive_prefix(sizes);
  if (sizes.empty()) return view_of(old, {0}, {1}, old.storage_offset());
  if (already_has(old, sizes, strides)) return old;

  const at::DimVector steps = completed(sizes, strides);
  const int64_t count = extent(sizes, steps);
  if (old.storage().nbytes() == 0)
    return view_of(at::empty({count}, old.options().device(device)), sizes, steps, 0);

  const int64_t needed = multiply_add(1, count, old.storage_offset());
  if (static_cast<size_t>(needed) > old.storage().nbytes() / old.itemsize())
    view_of(old, {0}, {1}, 0).resize_({needed});
  return view_of(old, sizes, steps, old.storage_offset());
}

bool may_overlap(const at::Tensor& one, const at::Tensor& other) {
  if (one.numel() == 0 || other.numel() == 0 || one.device() != other.device()) return false;
  const auto begin = [](const at::Tensor& tensor) { return reinterpret_cast<uintptr_t>(tensor.const_data_ptr()); };
  const auto end = [&](const at::Tensor& tensor) {
    return begin(tensor) + (extent(tensor.sizes(), tensor.strides()) * tensor.itemsize());
  };
  return begin(one) < end(other) && begin(other) < end(one);
}

bool is_same_view(const at::Tensor& one, const at::Tensor& other) {
  return one.const_data_ptr() == other.const_data_ptr() && one.dtype() == other.dtype() &&
         one.sizes() == other.sizes() && one.strides() == other.strides();
}

}  // namespace capi::thc
