// The exports of pointwise.cpp, for each type.

#define UNARY(name, function)                                                  \
  void THCTensor_(name)(THCState * state, THCTensor * self, THCTensor * src) { \
    GENERIC_CALL(unary<function>, self, src);                                  \
  }
#define WITH_VALUE(name, function)                                                         \
  void THCTensor_(name)(THCState * state, THCTensor * self, THCTensor * src, real value) { \
    GENERIC_CALL(with_value<function>, self, src, value);                                  \
  }
#define BINARY(name, function)                                                                    \
  void THCTensor_(name)(THCState * state, THCTensor * self, THCTensor * src1, THCTensor * src2) { \
    GENERIC_CALL(binary<function>, self, src1, src2);                                             \
  }

UNARY(neg, at::neg_outf)
UNARY(abs, at::abs_outf)
UNARY(sign, at::sign_outf)

WITH_VALUE(add, arithmetic::add)
WITH_VALUE(sub, arithmetic::subtract)
WITH_VALUE(mul, at::mul_outf)
WITH_VALUE(cmaxValue, at::fmax_outf)
WITH_VALUE(cminValue, at::fmin_outf)

BINARY(cmul, at::mul_outf)
BINARY(cpow, at::pow_outf)
BINARY(cmax, at::fmax_outf)
BINARY(cmin, at::fmin_outf)
BINARY(cdiv, arithmetic::divide)
BINARY(cfmod, arithmetic::fmod)
BINARY(cremainder, arithmetic::remainder)
BINARY(clshift, arithmetic::shift_left)
BINARY(crshift, arithmetic::shift_right)
BINARY(cbitand, arithmetic::bit_and)
BINARY(cbitor, arithmetic::bit_or)
BINARY(cbitxor, arithmetic::bit_xor)

void THCTensor_(div)(THCState* state, THCTensor* self, THCTensor* src, real value) {
  GENERIC_CALL(divide_by_value, self, src, value);
}

void THCTensor_(clamp)(THCState* state, THCTensor* self, THCTensor* src, real min_value, real max_value) {
  GENERIC_CALL(clamp, self, src, min_value, max_value);
}

void THCTensor_(cadd)(THCState* state, THCTensor* self, THCTensor* src1, real value, THCTensor* src2) {
  GENERIC_CALL(scaled<at::add_outf>, self, src1, value, src2);
}

void THCTensor_(csub)(THCState* state, THCTensor* self, THCTensor* src1, real value, THCTensor* src2) {
  GENERIC_CALL(scaled<arithmetic::subtract_scaled>, self, src1, value, src2);
}

void THCTensor_(addcmul)(THCState* state, THCTensor* self, THCTensor* t, real value, THCTensor* src1,
                         THCTensor* src2) {
  GENERIC_CALL(scaled_pair<at::addcmul_outf>, self, t, value, src1, src2);
}

void THCTensor_(addcdiv)(THCState* state, THCTensor* self, THCTensor* t, real value, THCTensor* src1,
                         THCTensor* src2) {
  GENERIC_CALL(scaled_pair<arithmetic::add_quotient>, self, t, value, src1, src2);
}

void THCTensor_(cross)(THCState* state, THCTensor* self, THCTensor* src1, THCTensor* src2, int dimension) {
  GENERIC_CALL(cross, self, src1, src2, dimension);
}

#if defined(THC_REAL_IS_FLOAT) || defined(THC_REAL_IS_DOUBLE)

UNARY(log, at::log_outf)
UNARY(log1p, at::log1p_outf)
UNARY(exp, at::exp_outf)
UNARY(expm1, at::expm1_outf)
UNARY(cos, at::cos_outf)
UNARY(acos, at::acos_outf)
UNARY(cosh, at::cosh_outf)
UNARY(sin, at::sin_outf)
UNARY(asin, at::asin_outf)
UNARY(sinh, at::sinh_outf)
UNARY(tan, at::tan_outf)
UNARY(atan, at::atan_outf)
UNARY(tanh, at::tanh_outf)
UNARY(erf, at::erf_outf)
UNARY(lgamma, at::lgamma_outf)
UNARY(sqrt, at::sqrt_outf)
UNARY(ceil, at::ceil_outf)
UNARY(floor, at::floor_outf)
UNARY(trunc, at::trunc_outf)
UNARY(sigmoid, at::sigmoid_outf)
UNARY(rsqrt, at::rsqrt_outf)
UNARY(frac, at::frac_outf)
UNARY(erfinv, at::erfinv_outf)
UNARY(digamma, at::digamma_outf)
UNARY(cinv, at::reciprocal_outf)
UNARY(round, arithmetic::round)

void THCTensor_(atan2)(THCState* state, THCTensor* r_, THCTensor* tx, THCTensor* ty) {
  GENERIC_CALL(binary<at::atan2_outf>, r_, tx, ty);
}

void THCTensor_(polygamma)(THCState* state, THCTensor* self, int64_t n, THCTensor* src) {
  GENERIC_CALL(polygamma, self, n, src);
}

void THCTensor_(pow)(THCState* state, THCTensor* self, THCTensor* src, real value) {
  GENERIC_CALL(power, self, src, value);
}

void THCTensor_(tpow)(THCState* state, THCTensor* self, real value, THCTensor* src) {
  GENERIC_CALL(power_of_value, self, value, src);
}

void THCTensor_(lerp)(THCState* state, THCTensor* result, THCTensor* a, THCTensor* b, real w) {
  GENERIC_CALL(interpolate, result, a, b, w);
}

#endif

#undef UNARY
#undef WITH_VALUE
#undef BINARY
