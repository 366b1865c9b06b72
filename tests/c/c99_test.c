/* Both layers from plain C99, with only our header. */
#include <capi/capi.h>
#include <string.h>

#include "check.h"

static const double data[] = {3, 1, 2};
static const double descending[] = {3, 2, 1};
static const int64_t sizes[] = {3};
static const capi_options float64 = {.dtype = CAPI_DTYPE_FLOAT64};

static void sorts_in_the_unmanaged_layer(void) {
  capi_u_tensor input = NULL;
  capi_u_tensor sorted = NULL;
  double values[3] = {0};
  CHECK(!capi_u_tensor_from_data(data, sizeof data, sizes, 1, &float64, &input));
  CHECK(!capi_u_sort_tlb(input, 0, true, &sorted, NULL));
  CHECK(!capi_u_tensor_copy_to(sorted, values, sizeof values));
  for (int i = 0; i < 3; ++i) CHECK(values[i] == descending[i]);
  capi_u_release(sorted);
  capi_u_release(input);
}

static void adds_to_a_list_in_the_managed_layer(void) {
  const capi_scalar half = {.kind = CAPI_SCALAR_DOUBLE, .real = 0.5};
  capi_m_tensor input = NULL;
  capi_m_tensor* sums = NULL;
  int64_t count = 0;
  double values[3] = {0};
  CHECK(!capi_m_tensor_from_data(data, sizeof data, sizes, 1, &float64, &input));
  CHECK(!capi_m__foreach_add_ls(&input, 1, &half, &sums, &count));
  if (CHECK(count == 1)) CHECK(!capi_m_tensor_copy_to(sums[0], values, sizeof values));
  for (int i = 0; i < 3; ++i) CHECK(values[i] == data[i] + 0.5);
  capi_m_release_array(sums, count);
  capi_free(sums);
  capi_m_release(input);
  CHECK(capi_m_live_handles() == 0);

  capi_error* error = capi_m_neg_t(input, NULL);
  CHECK(capi_error_kind(error) == CAPI_ERROR_INVALID_HANDLE);
  CHECK(strstr(capi_error_message(error), "self"));
  capi_error_release(error);
}

int main(void) {
  sorts_in_the_unmanaged_layer();
  adds_to_a_list_in_the_managed_layer();
  return checks_finish();
}
