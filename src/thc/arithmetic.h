// The functions of elements whose meaning in TH is not ATen's. They have the shape of ATen's `_outf` functions, and
// write `out` only in their last step, so it may be an input.
#pragma once

#include <ATen/core/Tensor.h>

namespace capi::thc::arithmetic {

using Unary = at::Tensor&(const at::Tensor& a, at::Tensor& out);
using Binary = at::Tensor&(const at::Tensor& a, const at::Tensor& b, at::Tensor& out);
using Scaled = at::Tensor&(const at::Tensor& a, const at::Tensor& b, const at::Scalar& scale, at::Tensor& out);
using ScaledPair = at::Tensor&(const at::Tensor& t, const at::Tensor& a, const at::Tensor& b,
                               const at::Scalar& scale, at::Tensor& out);

Unary round;
Binary add, subtract;
Scaled subtract_scaled;

// For integers these throw on a divisor of 0, and the lowest number over -1 wraps around where C's would trap.
Binary divide, fmod, remainder;
ScaledPair add_quotient;

Binary shift_left, shift_right;

// They throw for floating types.
Binary bit_and, bit_or, bit_xor;

}  // namespace capi::thc::arithmetic
