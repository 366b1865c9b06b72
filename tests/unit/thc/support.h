/* What the tests of THC share. All that these functions make is freed when the case ends. */
#ifndef CAPI_TESTS_THC_SUPPORT_H
#define CAPI_TESTS_THC_SUPPORT_H

#include <THC/THC.h>

extern THCState* state;
extern int on_gpu;

void expect_that(int holds, const char* text, const char* file, int line);
#define EXPECT(condition) expect_that((condition) != 0, #condition, __FILE__, __LINE__)

/* Names the subject of a loop's turn in any failure, until the case ends. */
void about(const char* subject);

/* A case fails if a call in it does, other than within REFUSED. */
void run_case(void (*body)(void), const char* name);
#define RUN(body) run_case(body, #body)

/* The call must fail once, with the fragment in its message, blaming that argument: 0 for none. */
int was_refused(int argument, const char* fragment);
#define REFUSED(call, argument, fragment)        \
  (EXPECT(!was_refused(-1, NULL)), (void)(call), \
   expect_that(was_refused(argument, fragment), #call, __FILE__, __LINE__))

/* Sets the handlers on which that relies. */
void watch_failures(void);

/* Sizes end with a 0. */
#define SIZES(...) ((const long[]){__VA_ARGS__, 0})
#define FLOATS(...) ((const float[]){__VA_ARGS__})
#define LONGS(...) ((const long[]){__VA_ARGS__})
long count_of(const long* sizes);
THLongStorage* storage(const long* sizes);

/* Zeroed. */
void* scratch(size_t bytes);
/* From -2 to 2, and the same on each run. */
float* noise(long count);

/* As near as float arithmetic in another order may be. A NaN is near a NaN. */
int near(double actual, double expected);

#define TYPED(name) TH_CONCAT_3(name##_, Real, )
#define FOR_EACH_TYPE(run) \
  (run##_Byte(), run##_Char(), run##_Short(), run##_Int(), run##_Long(), run##_Float(), run##_Double())
#define THC_GENERIC_FILE "unit/thc/generic/support.h"
#include <THC/THCGenerateAllTypes.h>

/* For THCudaTensor, which most of the tests are about. */
#define tensor tensor_Float
#define blank blank_Float
#define values values_Float
#define has has_Float
#define has_sizes has_sizes_Float
#define transposed transposed_Float

/* Each file of cases. */
void test_arranging(void);
void test_bridge(void);
void test_errors(void);
void test_indexing(void);
void test_pointwise(void);
void test_products(void);
void test_random(void);
void test_reductions(void);
void test_results(void);
void test_scatter_gather(void);
void test_solvers(void);
void test_state(void);
void test_tensors(void);

#endif
