/* What LibTorch computes from C++, for tests in C to compare with. Nothing in it goes through torch-capi. */
#ifndef CAPI_TESTS_ORACLE_H
#define CAPI_TESTS_ORACLE_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { ORACLE_MOST_VALUES = 256, ORACLE_MOST_DIMS = 4 };

struct oracle_tensor {
  int64_t dim;
  int64_t sizes[ORACLE_MOST_DIMS];
  int64_t numel;
  double values[ORACLE_MOST_VALUES];
};

/* One of the expressions in oracle.cpp, each a float64 tensor. The inputs are called a and b. */
struct oracle_tensor oracle_evaluate(const char* expression);

/* The message of an expression that LibTorch refuses. It lasts until the next call. */
const char* oracle_error(const char* expression);

#ifdef __cplusplus
}
#endif

#endif
