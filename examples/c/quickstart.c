/* Sorts a tensor, adds to a list of tensors, and catches an error, in the unmanaged layer. */
#include <capi/capi.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { LENGTH = 4 };

static void check(capi_error* error) {
  if (error == NULL) return;
  fprintf(stderr, "error: %s\n", capi_error_message(error));
  capi_error_release(error);
  exit(EXIT_FAILURE);
}

static void print_floats(const char* label, capi_u_tensor tensor) {
  float values[LENGTH];
  check(capi_u_tensor_copy_to(tensor, values, sizeof values));
  printf("%s:", label);
  for (int i = 0; i < LENGTH; ++i) printf(" %.1f", values[i]);
  printf("\n");
}

int main(void) {
  const float data[LENGTH] = {3, 1, 4, 2};
  const int64_t sizes[] = {LENGTH};
  const capi_options float32 = {.dtype = CAPI_DTYPE_FLOAT32};
  capi_u_tensor input;
  check(capi_u_tensor_from_data(data, sizeof data, sizes, 1, &float32, &input));

  /* sort(Tensor, int, bool) has two results, so it takes two out-pointers. */
  capi_u_tensor sorted;
  capi_u_tensor indices;
  int64_t order[LENGTH];
  check(capi_u_sort_tlb(input, 0, true, &sorted, &indices));
  check(capi_u_tensor_copy_to(indices, order, sizeof order));
  print_floats("sorted", sorted);
  printf("indices:");
  for (int i = 0; i < LENGTH; ++i) printf(" %" PRId64, order[i]);
  printf("\n");

  /* A list goes in as items and a count, and comes back the same way. */
  const capi_u_tensor list[] = {input, sorted};
  const capi_scalar ten = {.kind = CAPI_SCALAR_INT, .integer = 10};
  capi_u_tensor* sums;
  int64_t count;
  check(capi_u__foreach_add_ls(list, 2, &ten, &sums, &count));
  for (int64_t i = 0; i < count; ++i) print_floats("plus ten", sums[i]);
  capi_u_release_array(sums, count);
  capi_free(sums);

  /* There is no dimension 5. NULL out-pointers would discard the results. */
  capi_error* error = capi_u_sort_tlb(input, 5, false, NULL, NULL);
  if (capi_error_kind(error) == CAPI_ERROR_INDEX) printf("caught: %s\n", capi_error_message(error));
  capi_error_release(error);

  capi_u_release(indices);
  capi_u_release(sorted);
  capi_u_release(input);
  return EXIT_SUCCESS;
}
