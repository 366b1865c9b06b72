#define _POSIX_C_SOURCE 200809L
#include <string.h>
#include <unistd.h>

#include "package/manual/support.h"

/* The function that is transformed. */
#include "transforms_1.inc"

static void derivative(void) {
  capi_m_tensor x = filled(3, false), tangent = filled(1, false), *outputs = NULL, *derivatives = NULL;
#include "transforms_2.inc"
  EXPECT(outputs != NULL && total(*outputs) == 4 * 9 && total(*derivatives) == 4 * 6);
  capi_free((void*)outputs);
  capi_free((void*)derivatives);
}

static void checkpoint(void) {
  capi_m_tensor x = filled(3, true), *outputs = NULL;
#include "transforms_3.inc"
  if (outputs != NULL) OK(capi_m_tensor_backward(*outputs, filled(1, false), NULL, false));
  EXPECT(total(grad_of(x)) == 4 * 6);
  capi_free((void*)outputs);
}

static void profile(void) {
  capi_m_tensor x = filled(1, false), weight = filled(1, false), y = NULL;
#include "profiling_1.inc"
  EXPECT(strstr(table, "\nprojection ") != NULL && unlink("trace.json") == 0);
  capi_free(table);
}

void run_tools(void) {
  derivative();
  checkpoint();
  profile();
}
