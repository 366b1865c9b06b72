// Vectors of CAPI_LANES floats. Everything is private to the file that includes this, so that the linker cannot
// give one CPU the code for another. For the same reason, these kernels use nothing of the standard library.
#pragma once

#include "runtime/program/kernels/kernels.h"

namespace capi::runtime::kernels {
namespace {

inline constexpr int64_t kLanes = CAPI_LANES;
inline constexpr float kInfinity = __builtin_inff();

using Floats = float __attribute__((vector_size(4 * kLanes)));
using Ints = uint32_t __attribute__((vector_size(4 * kLanes)));

inline int64_t least(int64_t a, int64_t b) { return a < b ? a : b; }
inline Floats all(float value) { return value - Floats{}; }

inline Floats load(const float* from) {
  Floats v;
  __builtin_memcpy(&v, from, sizeof v);
  return v;
}

inline void store(float* to, Floats v) { __builtin_memcpy(to, &v, sizeof v); }

[[gnu::noinline, gnu::cold]] inline Floats load_some(const float* from, int64_t count, float filler) {
  Floats v = all(filler);
  for (int64_t i = 0; i < count; ++i) v[i] = from[i];
  return v;
}

[[gnu::noinline, gnu::cold]] inline void store_some(float* to, Floats v, int64_t count) {
  for (int64_t i = 0; i < count; ++i) to[i] = v[i];
}

// These touch no more than `left` floats.
[[gnu::always_inline]] inline Floats load(const float* from, int64_t left, float filler = 0) {
  return left >= kLanes ? load(from) : load_some(from, left, filler);
}

[[gnu::always_inline]] inline void store(float* to, Floats v, int64_t left) {
  left >= kLanes ? store(to, v) : store_some(to, v, left);
}

inline float sum(Floats v) {
  float total = 0;
  for (int i = 0; i < kLanes; ++i) total += v[i];
  return total;
}

// A NaN stays one.
inline Floats clamp(Floats v, float low, float high) {
  v = low > v ? all(low) : v;
  return high < v ? all(high) : v;
}

// A NaN in either wins.
inline Floats larger(Floats a, Floats b) {
  return ((b > a) | (b != b)) ? b : a;  // NOLINT(misc-redundant-expression)
}

}  // namespace
}  // namespace capi::runtime::kernels
