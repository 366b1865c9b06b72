// Functions of each element. The result has the sizes of the first input, and the others need as many elements.
#include <ATen/ops/abs.h>
#include <ATen/ops/acos.h>
#include <ATen/ops/add.h>
#include <ATen/ops/addcmul.h>
#include <ATen/ops/asin.h>
#include <ATen/ops/atan.h>
#include <ATen/ops/atan2.h>
#include <ATen/ops/ceil.h>
#include <ATen/ops/cos.h>
#include <ATen/ops/cosh.h>
#include <ATen/ops/digamma.h>
#include <ATen/ops/eq.h>
#include <ATen/ops/erf.h>
#include <ATen/ops/erfinv.h>
#include <ATen/ops/exp.h>
#include <ATen/ops/expm1.h>
#include <ATen/ops/floor.h>
#include <ATen/ops/fmax.h>
#include <ATen/ops/fmin.h>
#include <ATen/ops/frac.h>
#include <ATen/ops/ge.h>
#include <ATen/ops/gt.h>
#include <ATen/ops/le.h>
#include <ATen/ops/lerp.h>
#include <ATen/ops/lgamma.h>
#include <ATen/ops/linalg_cross.h>
#include <ATen/ops/log.h>
#include <ATen/ops/log1p.h>
#include <ATen/ops/lt.h>
#include <ATen/ops/mul.h>
#include <ATen/ops/ne.h>
#include <ATen/ops/neg.h>
#include <ATen/ops/polygamma.h>
#include <ATen/ops/pow.h>
#include <ATen/ops/reciprocal.h>
#include <ATen/ops/rsqrt.h>
#include <ATen/ops/scalar_tensor.h>
#include <ATen/ops/sigmoid.h>
#include <ATen/ops/sign.h>
#include <ATen/ops/sin.h>
#include <ATen/ops/sinh.h>
#include <ATen/ops/sqrt.h>
#include <ATen/ops/tan.h>
#include <ATen/ops/tanh.h>
#include <ATen/ops/trunc.h>

#include <algorithm>
#include <cmath>

#include "thc/arithmetic.h"
#include "thc/call.h"
#include "thc/results.h"

namespace capi::thc {
namespace {

using arithmetic::Binary;

void map(const Operand& self, at::TensorList inputs, Kernel kernel) {
  compute(self, inputs[0].device(), inputs[0].sizes(), {.in_step = inputs}, kernel);
}

at::Tensor constant(const Number& value, const at::Tensor& like) {
  return at::scalar_tensor(value.scalar(), like.options());
}

template <arithmetic::Unary function>
void unary(const Call& /*call*/, const Operand& self, const Operand& src) {
  map(self, {*src}, [&](at::Tensor& out) { function(*src, out); });
}

template <Binary function>
void with_value(const Call& /*call*/, const Operand& self, const Operand& src, const Number& value) {
  map(self, {*src}, [&](at::Tensor& out) { function(*src, constant(value, *src), out); });
}

template <Binary function>
void binary(const Call& /*call*/, const Operand& self, const Operand& src1, const Operand& src2) {
  const at::Tensor b = src2.shaped_like(src1);
  map(self, {*src1, b}, [&](at::Tensor& out) { function(*src1, b, out); });
}

template <arithmetic::Scaled function>
void scaled(const Call& /*call*/, const Operand& self, const Operand& src1, const Number& value,
            const Operand& src2) {
  const at::Tensor b = src2.shaped_like(src1);
  map(self, {*src1, b}, [&](at::Tensor& out) { function(*src1, b, value.scalar(), out); });
}

template <arithmetic::ScaledPair function>
void scaled_pair(const Call& /*call*/, const Operand& self, const Operand& t, const Number& value,
                 const Operand& src1, const Operand& src2) {
  const at::Tensor a = src1.shaped_like(t);
  const at::Tensor b = src2.shaped_like(t);
  map(self, {*t, a, b}, [&](at::Tensor& out) { function(*t, a, b, value.scalar(), out); });
}

void divide_by_value(const Call& call, const Operand& self, const Operand& src, const Number& value) {
  if (value.as<double>() == 0) value.refuse("is 0");
  with_value<arithmetic::divide>(call, self, src, value);
}

void clamp(const Call& /*call*/, const Operand& self, const Operand& src, const Number& low, const Number& high) {
  map(self, {*src},
      [&](at::Tensor& out) { at::fmax_outf(src->fmin(constant(high, *src)), constant(low, *src), out); });
}

// ATen has quick ways for small exponents, but its square root is not pow at -0 and at minus infinity.
void power(const Call& call, const Operand& self, const Operand& src, const Number& value) {
  if (std::abs(value.as<double>()) == 0.5) return with_value<at::pow_outf>(call, self, src, value);
  map(self, {*src}, [&](at::Tensor& out) { at::pow_outf(*src, value.scalar(), out); });
}

void power_of_value(const Call& /*call*/, const Operand& self, const Number& value, const Operand& src) {
  map(self, {*src}, [&](at::Tensor& out) { at::pow_outf(constant(value, *src), *src, out); });
}

void polygamma(const Call& /*call*/, const Operand& self, const Int& n, const Operand& src) {
  if (n != 0 && n != 1) n.refuse("is ", n.value, ", not 0 or 1");
  map(self, {*src}, [&](at::Tensor& out) { at::polygamma_outf(n, *src, out); });
}

void interpolate(const Call& call, const Operand& result, const Operand& a, const Operand& b,
                 const Number& weight) {
  scaled<at::lerp_outf>(call, result, a, weight, b);
}

void cross(const Call& /*call*/, const Operand& self, const Operand& src1, const Operand& src2,
           const Int& dimension) {
  const at::IntArrayRef sizes = src1.sizes();
  src2.need_sizes(sizes);
  const int64_t along = dimension < 0 ? std::ranges::find(sizes, 3) - sizes.begin() : dimension.value;
  if (dimension < 0 && along == src1.dims()) src1.refuse("of the sizes ", sizes, " has no dimension of size 3");
  if (dimension >= 0) src1.need_dimension(dimension);
  if (sizes[along] != 3) dimension.refuse("is ", along, ", whose size is ", sizes[along], " and not 3");
  assign(self, at::linalg_cross(*src1, *src2, along));
}

}  // namespace
}  // namespace capi::thc

using namespace capi::thc;

#define THC_GENERIC_FILE "thc/generic/pointwise.h"
#include "THC/THCGenerateAllTypes.h"

#define COMPARISON(name)                                                                                           \
  void THCudaTensor_##name##Value(THCState* state, THCudaTensor* self_, THCudaTensor* src, float value) {          \
    CALL(with_value<at::name##_outf>, self_, src, value);                                                          \
  }                                                                                                                \
  void THCudaTensor_##name##Tensor(THCState* state, THCudaTensor* self_, THCudaTensor* src1, THCudaTensor* src2) { \
    CALL(binary<at::name##_outf>, self_, src1, src2);                                                              \
  }
COMPARISON(lt)
COMPARISON(gt)
COMPARISON(le)
COMPARISON(ge)
COMPARISON(eq)
COMPARISON(ne)
