#include "thc/arithmetic.h"

#include <ATen/ops/add.h>
#include <ATen/ops/addcdiv.h>
#include <ATen/ops/bitwise_and.h>
#include <ATen/ops/bitwise_left_shift.h>
#include <ATen/ops/bitwise_or.h>
#include <ATen/ops/bitwise_right_shift.h>
#include <ATen/ops/bitwise_xor.h>
#include <ATen/ops/div.h>
#include <ATen/ops/empty_like.h>
#include <ATen/ops/fmod.h>
#include <ATen/ops/mul.h>
#include <ATen/ops/remainder.h>
#include <ATen/ops/sub.h>
#include <ATen/ops/where.h>

namespace capi::thc::arithmetic {
namespace {

// With 1 for -1, which leaves the same remainder. The tensor itself if it has no -1.
at::Tensor safe_divisor(const at::Tensor& b) {
  if (b.is_floating_point()) return b;
  if (!b.all().item<bool>()) throw std::domain_error("an integer is divided by 0");
  if (!b.is_signed()) return b;
  const at::Tensor minus_one = b.eq(-1);
  return minus_one.any().item<bool>() ? b.masked_fill(minus_one, 1) : b;
}

at::Tensor integers(const at::Tensor& a) {
  if (a.is_floating_point()) throw std::domain_error("bit operations are for integer types");
  return a;
}

}  // namespace

// Adding a half and truncating would take the number just below a half to 1.
at::Tensor& round(const at::Tensor& a, at::Tensor& out) {
  const at::Tensor whole = a.trunc();
  return at::where_outf(a.sub(whole).abs().ge(0.5), whole.add(a.sign()), whole, out);
}

at::Tensor& add(const at::Tensor& a, const at::Tensor& b, at::Tensor& out) { return at::add_outf(a, b, 1, out); }

at::Tensor& subtract(const at::Tensor& a, const at::Tensor& b, at::Tensor& out) {
  return at::sub_outf(a, b, 1, out);
}

// ATen negates the scale, which the lowest integer does not survive.
at::Tensor& subtract_scaled(const at::Tensor& a, const at::Tensor& b, const at::Scalar& scale, at::Tensor& out) {
  return a.is_floating_point() ? at::sub_outf(a, b, scale, out) : subtract(a, b.mul(scale), out);
}

at::Tensor& divide(const at::Tensor& a, const at::Tensor& b, at::Tensor& out) {
  if (a.is_floating_point()) return at::div_outf(a, b, out);
  const at::Tensor divisor = safe_divisor(b);
  return at::div_outf(divisor.is_same(b) ? a : at::where(b.eq(-1), a.neg(), a), divisor, "trunc", out);
}

at::Tensor& fmod(const at::Tensor& a, const at::Tensor& b, at::Tensor& out) {
  return at::fmod_outf(a, safe_divisor(b), out);
}

at::Tensor& remainder(const at::Tensor& a, const at::Tensor& b, at::Tensor& out) {
  return at::remainder_outf(a, safe_divisor(b), out);
}

at::Tensor& add_quotient(const at::Tensor& t, const at::Tensor& a, const at::Tensor& b, const at::Scalar& scale,
                         at::Tensor& out) {
  if (t.is_floating_point()) return at::addcdiv_outf(t, a, b, scale, out);
  at::Tensor quotient = at::empty_like(a);
  return at::add_outf(t, divide(a, b, quotient), scale, out);
}

at::Tensor& shift_left(const at::Tensor& a, const at::Tensor& b, at::Tensor& out) {
  return a.is_floating_point() ? at::mul_outf(a, b.exp2(), out) : at::bitwise_left_shift_outf(a, b, out);
}

at::Tensor& shift_right(const at::Tensor& a, const at::Tensor& b, at::Tensor& out) {
  return a.is_floating_point() ? at::div_outf(a, b.exp2(), out) : at::bitwise_right_shift_outf(a, b, out);
}

at::Tensor& bit_and(const at::Tensor& a, const at::Tensor& b, at::Tensor& out) {
  return at::bitwise_and_outf(integers(a), b, out);
}

at::Tensor& bit_or(const at::Tensor& a, const at::Tensor& b, at::Tensor& out) {
  return at::bitwise_or_outf(integers(a), b, out);
}

at::Tensor& bit_xor(const at::Tensor& a, const at::Tensor& b, at::Tensor& out) {
  return at::bitwise_xor_outf(integers(a), b, out);
}

}  // namespace capi::thc::arithmetic
