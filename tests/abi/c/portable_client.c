/* Usage: portable_client LIBTORCH_VERSION
 *
 * Built against one release, it must run unchanged on the library of another. The argument says which it should
 * find itself on. LibTorch 2.11 has named dimensions; 2.14 has dropped them, and added the operator `dim`. */
#include <capi/capi.h>
#include <stdlib.h>
#include <string.h>

#include "support/check.h"

static int32_t kind_of(capi_error* error) {
  const int32_t kind = capi_error_kind(error);
  capi_error_release(error);
  return kind;
}

int main(int argc, char** argv) {
  char* version = NULL;
  if (!CHECK(argc == 2) || !CHECK(!capi_libtorch_version(&version))) return checks_finish();
  printf("built with %s, running on %s\n", CAPI_LIBTORCH_VERSION, version);
  CHECK(strcmp(version, argv[1]) == 0);
  const long minor = strtol(version + 2, NULL, 10);
  capi_free(version);

  float data[] = {3, 1, 2};
  const int64_t size = 3;
  const capi_options float32 = {.dtype = CAPI_DTYPE_FLOAT32};
  capi_m_tensor tensors[3] = {NULL, NULL, NULL};
  CHECK(!capi_m_tensor_from_data(data, sizeof data, &size, 1, &float32, &tensors[0]));
  CHECK(!capi_m_sort_tlb(tensors[0], 0, true, &tensors[1], NULL));
  CHECK(!capi_m_tensor_copy_to(tensors[1], data, sizeof data));
  CHECK(data[0] == 3 && data[1] == 2 && data[2] == 1);

  const char* const name = "values";
  int64_t dim = 0;
  const int32_t removed = kind_of(capi_m_tensor_rename_N(tensors[0], &name, 1, &tensors[2]));
  const int32_t added = kind_of(capi_m_tensor_dim_default(tensors[0], &dim));
  if (minor <= 11) CHECK(removed == 0 && added == CAPI_ERROR_UNSUPPORTED);
  if (minor >= 14) CHECK(removed == CAPI_ERROR_UNSUPPORTED && tensors[2] == NULL && added == 0 && dim == 1);

  capi_m_release_array(tensors, 3);
  CHECK(capi_m_live_handles() == 0);
  return checks_finish();
}
