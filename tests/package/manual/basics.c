#include <THC/THC.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "package/manual/support.h"

/* These repeat the headers' declarations, and so must equal them. */
#include "calling_1.inc"
#include "calling_4.inc"

static void list_result(void) {
  capi_m_tensor x = filled(1, false);
#include "calling_2.inc"
  EXPECT(count == 2 && elements == 4);
}

static bool reported;
static void report(const char* message) { reported = strstr(message, "Dimension out of range") != NULL; }

static void errors(void) {
  capi_m_tensor x = filled(1, false), values = NULL;
#include "calling_3.inc"
  EXPECT(reported && values == NULL);
}

static void versions(void) {
#include "headers_1.inc"
}

static void releasing(void) {
  const int64_t before = capi_m_live_handles();
#include "ownership_1.inc"
  EXPECT(x != NULL && y != NULL && capi_m_live_handles() == before);
}

static void borrowed_memory(void) {
  capi_m_tensor tensor = NULL;
#include "ownership_3.inc"
  if (data != NULL) data[2] = 5;
  EXPECT(total(tensor) == 5);
}

static void scopes(void) {
  capi_m_tensor x = filled(1, false), weight = filled(3, false), product = NULL, result = NULL;
  const int64_t before = capi_m_live_handles();
#include "ownership_2.inc"
  EXPECT(capi_m_live_handles() == before + 1 && total(result) == 4 * 6);
}

static int collections;
static void run_the_collector(void) { ++collections; }

static void poll_for_pressure(void) {
#include "memory_1.inc"
}

static void pressure(void) {
  poll_for_pressure();
  EXPECT(collections == 0);
  OK(capi_memory_set_budget(NULL, &(int64_t){0}));
  filled(1, false);
  poll_for_pressure();
  poll_for_pressure();
  EXPECT(collections == 1);
}

static void indexing(void) {
  const capi_options of_bools = {.dtype = CAPI_DTYPE_BOOL};
  capi_m_tensor x = NULL, mask = NULL, result = NULL;
  OK(capi_m_tensor_from_data((const float[]){1, 2, 4, 8}, 16, (const int64_t[]){2, 2}, 2,
                             &(capi_options){.dtype = CAPI_DTYPE_FLOAT32}, &x));
  OK(capi_m_tensor_from_data((const bool[]){false, true}, 2, (const int64_t[]){2}, 1, &of_bools, &mask));
#include "tensors_1.inc"
  EXPECT(total(result) == 8);
}

static void from_thc(void) {
  THCState* state = THCState_alloc();
  THCudaInit(state);
  THCudaTensor* old = THCudaTensor_newWithSize1d(state, 2);
  THCudaTensor_set1d(state, old, 0, -1);
  THCudaTensor_set1d(state, old, 1, 5);
#include "thc_2.inc"
  EXPECT(THCudaTensor_sumall(state, old) == 5);
  THCudaTensor_free(state, old);
  THCudaShutdown(state);
  THCState_free(state);
}

void run_basics(void) {
  list_result();
  errors();
  versions();
  releasing();
  borrowed_memory();
  scopes();
  pressure();
  indexing();
  from_thc();
}
