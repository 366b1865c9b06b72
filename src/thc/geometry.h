// Sizes and strides by TH's rules. Nothing here changes a tensor's own: each function gives another tensor.
#pragma once

#include <ATen/core/Tensor.h>

namespace capi::thc {

// A tensor over the same storage and version counter, outside autograd. One with no elements has the sizes {0}, and
// one with no dimensions {1}.
at::Tensor view_of(const at::Tensor& base, at::IntArrayRef sizes, at::IntArrayRef strides, int64_t offset);
at::Tensor view_of(const at::Tensor& base);

// With no storage, and so on no device yet.
at::Tensor empty_tensor(at::ScalarType dtype);

// TH's sizes end at the first that is not positive.
at::IntArrayRef positive_prefix(at::IntArrayRef sizes);

// `old` with the positive prefix of the sizes. Its storage grows in place if it must; if it
// has none, one is made on `device`. A stride that is negative or missing is the usual one, unless the sizes and
// the other strides are those that `old` has: then the result is `old` itself.
at::Tensor resized(const at::Tensor& old, at::Device device, at::IntArrayRef sizes, at::IntArrayRef strides = {});

// Whether the two stretches of memory, each from the first element to the last, meet.
bool may_overlap(const at::Tensor& one, const at::Tensor& other);

// Whether they have the same elements in the same order.
bool is_same_view(const at::Tensor& one, const at::Tensor& other);

}  // namespace capi::thc
