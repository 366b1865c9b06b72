// What normalizes one row.
#pragma once

#include "runtime/program/kernels/activations.h"

namespace capi::runtime::kernels {
namespace {

inline void layer_norm(const float* row, int64_t count, const float* weight, const float* bias, float epsilon,
                       float* result) {
  Floats total{};
  for (int64_t i = 0; i < count; i += kLanes) total += load(row + i, count - i);
  const float mean = sum(total) / static_cast<float>(count);
  total = Floats{};
  for (int64_t i = 0; i < count; i += kLanes) {
    const Floats deviation = load(row + i, count - i, mean) - mean;
    total += deviation * deviation;
  }
  const float scale = 1 / __builtin_sqrtf((sum(total) / static_cast<float>(count)) + epsilon);
  for (int64_t i = 0; i < count; i += kLanes) {
    store(result + i,
          ((load(row + i, count - i) - mean) * scale * load(weight + i, count - i)) + load(bias + i, count - i),
          count - i);
  }
}

inline void softmax(float* row, int64_t count, float scale, const float* added, const bool* allowed) {
  if (added != nullptr) {
    for (int64_t i = 0; i < count; ++i) row[i] = (row[i] * scale) + added[i];
  } else if (allowed != nullptr) {
    const auto* const bytes = reinterpret_cast<const uint8_t*>(allowed);  // which the compiler can vectorize
    for (int64_t i = 0; i < count; ++i) row[i] = (row[i] * scale) + (bytes[i] != 0 ? 0 : -kInfinity);
  } else {
    for (int64_t i = 0; i < count; ++i) row[i] *= scale;
  }
  Floats tops = all(-kInfinity);
  for (int64_t i = 0; i < count; i += kLanes) {
    const Floats v = load(row + i, count - i, -kInfinity);
    tops = v > tops ? v : tops;
  }
  float top = tops[0];
  for (int i = 1; i < kLanes; ++i) top = tops[i] > top ? tops[i] : top;
  if (top == -kInfinity) top = 0;
  Floats total{};
  for (int64_t i = 0; i < count; i += kLanes) {
    const Floats v = exponential(load(row + i, count - i, -kInfinity) - top);
    total += v;
    store(row + i, v, count - i);
  }
  const float whole = sum(total);
  const float share = whole == 0 ? 0 : 1 / whole;
  for (int64_t i = 0; i < count; ++i) row[i] *= share;
}

}  // namespace
}  // namespace capi::runtime::kernels
