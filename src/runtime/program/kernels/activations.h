// The functions that follow a layer, to about the precision of a float.
#pragma once

#include "runtime/program/kernels/vectors.h"

namespace capi::runtime::kernels {
namespace {

// From the highest power.
template <int Count>
[[gnu::always_inline]] inline Floats polynomial(Floats x, const float (&coefficients)[Count]) {
  Floats value = all(coefficients[0]);
  for (int i = 1; i < Count; ++i) value = (value * x) + coefficients[i];
  return value;
}

// e^x is 2^n e^r with |r| below ln(2) / 2, where Taylor's series converges quickly.
[[gnu::always_inline]] inline Floats exponential(Floats x) {
  constexpr float kRounder = 0x1.8p23F + 127;  // adding it leaves n, with the exponent's bias, in the lowest bits
  constexpr float kLn2High = 355.F / 512;      // with so few bits that n times it is exact
  constexpr float kLn2Low = -2.12194440e-4F;
  const Floats shifted = (x * 1.44269504F) + kRounder;  // NOLINT(modernize-use-std-numbers)
  const Floats n = shifted - kRounder;
  const Floats r = x - (n * kLn2High) - (n * kLn2Low);
  const Floats value = polynomial(r, {1.F / 5040, 1.F / 720, 1.F / 120, 1.F / 24, 1.F / 6, 0.5F, 1, 1}) *
                       reinterpret_cast<Floats>(reinterpret_cast<Ints>(shifted) << 23);
  return x < -87 ? Floats{} : x > 88 ? all(kInfinity) : value;
}

[[gnu::always_inline]] inline Floats hyperbolic_tangent(Floats x) {
  const Floats square = x * x;
  const Floats near_zero = x * polynomial(square, {62.F / 2835, -17.F / 315, 2.F / 15, -1.F / 3, 1});
  return square < 0.0625F ? near_zero : 1 - (2 / (exponential(x + x) + 1));
}

// With the error function of Abramowitz and Stegun, formula 7.1.26.
[[gnu::always_inline]] inline Floats gelu(Floats x) {
  const Floats t = 1 / (1 + (0.3275911F * 0.70710678F * (x < 0 ? -x : x)));
  const Floats tail = 0.5F * t *
                      polynomial(t, {1.061405429F, -1.453152027F, 1.421413741F, -0.284496736F, 0.254829592F}) *
                      exponential(-0.5F * x * x);
  return x * (x < 0 ? tail : 1 - tail);
}

template <class Function>
void apply(float* data, int64_t rows, int64_t row_stride, int64_t columns, Function function) {
  for (int64_t row = 0; row < rows; ++row, data += row_stride) {
    for (int64_t i = 0; i < columns; i += kLanes)
      store(data + i, function(load(data + i, columns - i)), columns - i);
  }
}

// Stores one vector of results at `place`. What is slower than a clamp is left to `activate`.
[[gnu::always_inline]] inline void emit(const Output& output, int64_t place, int64_t column, Floats v) {
  const int64_t left = output.columns - column;
  if (output.bias != nullptr) v += load(output.bias + column, left);
  if (output.residual != nullptr) v += load(output.residual + place + column, left);
  if (output.finish.activation == Activation::Clamp) v = clamp(v, output.finish.least, output.finish.most);
  store(output.data + place + column, v, left);
}

inline void activate(Activation activation, float* data, int64_t rows, int64_t row_stride, int64_t columns) {
  const auto each = [&](auto function) { apply(data, rows, row_stride, columns, function); };
  switch (activation) {
    case Activation::None:
    case Activation::Clamp: return;
    case Activation::Gelu: return each([](Floats x) { return gelu(x); });
    case Activation::GeluTanh:
      return each([](Floats x) { return x / (1 + exponential(-1.59576912F * x * (1 + (0.044715F * x * x)))); });
    case Activation::Tanh: return each([](Floats x) { return hyperbolic_tangent(x); });
    case Activation::Sigmoid: return each([](Floats x) { return 1 / (1 + exponential(-x)); });
    case Activation::Silu: return each([](Floats x) { return x / (1 + exponential(-x)); });
    case Activation::HardSwish: return each([](Floats x) { return x * clamp(x + 3, 0, 6) / 6; });
  }
}

}  // namespace
}  // namespace capi::runtime::kernels
