/* Matrix arithmetic by plain loops, on arrays in row order. */
#ifndef CAPI_TESTS_THC_MATRICES_H
#define CAPI_TESTS_THC_MATRICES_H

#include "unit/thc/support.h"

/* Of an m by k and a k by n matrix. */
static inline float* times(const float* a, const float* b, long m, long k, long n) {
  float* c = scratch((size_t)(m * n) * sizeof(float));
  for (long i = 0; i < m * n; ++i) {
    double total = 0;
    for (long j = 0; j < k; ++j) total += (double)a[i / n * k + j] * b[j * n + i % n];
    c[i] = (float)total;
  }
  return c;
}

/* The transpose of an m by n matrix. */
static inline float* flipped(const float* a, long m, long n) {
  float* c = scratch((size_t)(m * n) * sizeof(float));
  for (long i = 0; i < m * n; ++i) c[i % n * m + i / n] = a[i];
  return c;
}

static inline float* combined(float beta, const float* a, float alpha, const float* b, long count) {
  float* c = scratch((size_t)count * sizeof(float));
  for (long i = 0; i < count; ++i) c[i] = beta * a[i] + alpha * b[i];
  return c;
}

/* An m by n matrix with those on its diagonal; ones, for NULL. */
static inline float* diagonal(const float* items, long m, long n) {
  float* c = scratch((size_t)(m * n) * sizeof(float));
  for (long i = 0; i < m && i < n; ++i) c[i * n + i] = items != NULL ? items[i] : 1;
  return c;
}

static inline int all_near(const float* actual, const float* expected, long count) {
  for (long i = 0; i < count; ++i) {
    if (!near(actual[i], expected[i])) return 0;
  }
  return 1;
}

#endif
