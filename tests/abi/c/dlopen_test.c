/* The library as another language sees it: by dlopen, with none of our headers and no link to it. */
#include <dlfcn.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "support/check.h"

typedef struct {
  int32_t dtype, layout, device_type, device_index;
  bool requires_grad, pin_memory;
} options;

static void* library;

/* ISO C has no cast from an object pointer to a function pointer. */
static bool find(void* function, const char* name) {
  void* address = dlsym(library, name);
  memcpy(function, &address, sizeof address);
  return CHECK(address != NULL);
}

int main(int argc, char** argv) {
  void* (*from_data)(const void*, int64_t, const int64_t*, int64_t, const options*, void**);
  void* (*copy_to)(void*, void*, int64_t);
  void* (*sort_tlb)(void*, int64_t, bool, void**, void**);
  const char* (*error_message)(void*);
  void (*error_release)(void*);
  void (*release)(void*);

  library = argc == 2 ? dlopen(argv[1], RTLD_NOW | RTLD_LOCAL) : NULL;
  if (!CHECK(library != NULL) || !find(&from_data, "capi_u_tensor_from_data") ||
      !find(&copy_to, "capi_u_tensor_copy_to") || !find(&sort_tlb, "sort_tlb") ||
      !find(&error_message, "capi_error_message") || !find(&error_release, "capi_error_release") ||
      !find(&release, "capi_u_release")) {
    fprintf(stderr, "%s\n", dlerror());
    return checks_finish();
  }
  CHECK(dlsym(library, "Py_Initialize") == NULL);
  CHECK(dlsym(library, "tensor_sum") == NULL);

  const float data[] = {3, 1, 2};
  const int64_t size = 3;
  const options float32 = {.dtype = 7};
  void* input = NULL;
  void* indices = NULL;
  int64_t order[3] = {0};
  CHECK(!from_data(data, sizeof data, &size, 1, &float32, &input));
  CHECK(!sort_tlb(input, 0, false, NULL, &indices));
  CHECK(!copy_to(indices, order, sizeof order));
  CHECK(order[0] == 1 && order[1] == 2 && order[2] == 0);

  void* error = sort_tlb(input, 5, false, NULL, NULL);
  CHECK(strstr(error_message(error), "out of range"));
  error_release(error);
  release(indices);
  release(input);
  return checks_finish();
}
