/* One rank of a group, in the managed layer. ranks_test.py starts the ranks, with torchrun's variables. */
#ifndef CAPI_TESTS_DISTRIBUTED_RANK_H
#define CAPI_TESTS_DISTRIBUTED_RANK_H

#include <capi/capi.h>

extern capi_m_process_group group;
extern int64_t rank;
extern int64_t size;
extern capi_device device;

/* Each ends the process, with the status 1, unless it holds. */
void require_that(bool condition, const char* text, int line);
void require_outcome(capi_error* error, int32_t kind, const char* fragment, int line);
#define REQUIRE(condition) require_that(condition, #condition, __LINE__)
#define OK(call) require_outcome(call, 0, "", __LINE__)
#define FAILS(call, kind, fragment) require_outcome(call, CAPI_ERROR_##kind, fragment, __LINE__)
#define REFUSED(call, fragment) FAILS(call, INVALID_ARGUMENT, fragment)

/* A float64 vector on the group's device. */
capi_m_tensor vector_of(const double* items, int64_t count);
capi_m_tensor as_dtype(capi_m_tensor tensor, int32_t dtype);
/* Whether its elements, in logical order, are those to within 1e-12. */
bool holds(capi_m_tensor tensor, const double* items, int64_t count);

#define COUNTED(...) \
  (const double[]){__VA_ARGS__}, (int64_t)(sizeof((const double[]){__VA_ARGS__}) / sizeof(double))
#define VECTOR(...) vector_of(COUNTED(__VA_ARGS__))
#define HOLDS(tensor, ...) holds(tensor, COUNTED(__VA_ARGS__))

/* The scenarios. */
void collectives(void);
void training(void);

#endif
