/* Operators from plain C99, beside what LibTorch computes in the same run. It is compiled once for each layer. */
#include <capi/capi.h>
#include <string.h>

#include "oracle.h"
#include "support/check.h"

#ifdef MANAGED
#define API(name) capi_m_##name
#else
#define API(name) capi_u_##name
#endif

typedef API(tensor) tensor;

static const capi_options float64 = {.dtype = CAPI_DTYPE_FLOAT64};
static tensor a;
static tensor b;

static bool ok(capi_error* error) {
  const bool succeeded = error == NULL;
  if (!succeeded) fprintf(stderr, "%s\n", capi_error_message(error));
  capi_error_release(error);
  return succeeded;
}

#define OK(call) CHECK(ok(call))

static tensor from_oracle(const char* expression) {
  const struct oracle_tensor source = oracle_evaluate(expression);
  tensor result = NULL;
  OK(API(tensor_from_data)(source.values, source.numel * 8, source.sizes, source.dim, &float64, &result));
  return result;
}

/* Compares the shape and every value, and releases the tensor. */
static bool equals(tensor* result, const char* expression) {
  const struct oracle_tensor expected = oracle_evaluate(expression);
  double values[ORACLE_MOST_VALUES];
  int64_t* sizes = NULL;
  int64_t dim = -1;
  tensor doubles = NULL;
  bool same = ok(API(tensor_sizes)(*result, &sizes, &dim)) && dim == expected.dim &&
              ok(API(tensor_to_s)(*result, CAPI_DTYPE_FLOAT64, &doubles)) &&
              ok(API(tensor_copy_to)(doubles, values, expected.numel * 8));
  for (int64_t i = 0; same && i < dim; ++i) same = sizes[i] == expected.sizes[i];
  for (int64_t i = 0; same && i < expected.numel; ++i) same = values[i] == expected.values[i];
  capi_free(sizes);
  API(release)(doubles);
  API(release)(*result);
  *result = NULL;
  return same;
}

/* The call must write its one result to `result`. */
#define GIVES(call, expression) CHECK(ok(call) && equals(&result, #expression))

static void scalars_strings_and_defaults(void) {
  const capi_scalar alpha = {.kind = CAPI_SCALAR_DOUBLE, .real = 2.5};
  const capi_scalar five = {.kind = CAPI_SCALAR_INT, .integer = 5};
  tensor result = NULL;
  GIVES(API(add_tt)(a, b, &result), a + b);
  GIVES(API(add_tts)(a, b, &alpha, &result), a.add(b, 2.5));
  GIVES(API(gelu_ts)(a, "tanh", &result), at::gelu(a, "tanh"));
  GIVES(API(arange_s)(&five, &result), at::arange(5));
}

static void optional_arguments(void) {
  const capi_scalar limit = {.kind = CAPI_SCALAR_DOUBLE, .real = 0.25};
  const int64_t one = 1;
  tensor result = NULL;
  GIVES(API(clamp_tss)(a, NULL, &limit, &result), a.clamp_max(0.25));
  GIVES(API(sum_tl)(a, NULL, CAPI_NONE, &result), a.sum());
  GIVES(API(sum_tlbs)(a, &one, 1, true, 0, &result), a.sum(1, true));
  GIVES(API(slice_tllll)(a, 1, &one, NULL, 2, &result), a.slice(1, 1, std::nullopt, 2));
}

static void methods_and_views(void) {
  const int64_t shape[] = {2, 3, 2};
  tensor other = NULL;
  tensor result = NULL;
  OK(API(tensor_t)(b, &other));
  GIVES(API(tensor_mm_t)(a, other, &result), a.mm(b.t()));
  API(release)(other);
  OK(API(tensor_view_l)(b, shape, 3, &other));
  GIVES(API(conv1d_tt)(a, other, &result), at::conv1d(a, b.view({2, 3, 2})));
  API(release)(other);
}

static void several_results(void) {
  tensor values = NULL;
  tensor indices = NULL;
  OK(API(sort_tlb)(a, 0, true, &values, &indices));
  CHECK(equals(&values, "std::get<0>(a.sort(0, true))"));
  CHECK(equals(&indices, "std::get<1>(a.sort(0, true))"));
}

static void lists(void) {
  const tensor both[] = {a, b};
  const capi_scalar seven = {.kind = CAPI_SCALAR_INT, .integer = 7};
  tensor result = NULL;
  tensor* items = NULL;
  int64_t count = 0;
  GIVES(API(cat_ll)(both, 2, 1, &result), at::cat({a, b}, 1));
  OK(API(_foreach_add_ls)(both, 2, &seven, &items, &count));
  CHECK(count == 2 && equals(&items[0], "a + 7") && equals(&items[1], "b + 7"));
  capi_free(items);
  OK(API(unbind_t)(a, &items, &count));
  CHECK(count == 3 && equals(&items[2], "a[2]"));
  API(release_array)(items, count);
  capi_free(items);
}

static void in_place_and_out(void) {
  tensor result = from_oracle("at::alias(a)");
  GIVES(API(tensor_mul__t)(result, b, NULL), a * b);
  OK(API(empty_like_t)(a, &result));
  GIVES(API(add_out_ttt)(result, a, b, NULL), a + b);
}

static void generators(void) {
  const int64_t size = 5;
  API(generator) generator = NULL;
  tensor result = NULL;
  OK(API(generator_new)(NULL, &generator));
  OK(API(generator_set_seed)(generator, 9));
  GIVES(API(rand_lGo)(&size, 1, generator, &float64, &result), at::rand({5}, seeded(9), at::kDouble));
  API(release)(generator);
}

static void gradients(void) {
  tensor steps[3] = {from_oracle("at::alias(a)"), NULL, NULL};
  tensor result = NULL;
  OK(API(tensor_requires_grad_)(steps[0], NULL));
  OK(API(mul_tt)(steps[0], steps[0], &steps[1]));
  OK(API(sum_t)(steps[1], &steps[2]));
  OK(API(tensor_backward)(steps[2], NULL, NULL, false));
  GIVES(API(tensor_grad)(steps[0], &result), gradient_of_squares(a));
  API(release_array)(steps, 3);
}

static void errors(void) {
  tensor result = NULL;
  capi_error* error = API(mm_tt)(a, b, &result);
  CHECK(capi_error_kind(error) == CAPI_ERROR_RUNTIME);
  CHECK(strcmp(capi_error_message(error), oracle_error("a.mm(b)")) == 0);
  CHECK(result == NULL);
  capi_error_release(error);
}

int main(void) {
  a = from_oracle("at::alias(a)");
  b = from_oracle("at::alias(b)");
  scalars_strings_and_defaults();
  optional_arguments();
  methods_and_views();
  several_results();
  lists();
  in_place_and_out();
  generators();
  gradients();
  errors();
  CHECK(equals(&a, "at::alias(a)"));
  CHECK(equals(&b, "at::alias(b)"));
  CHECK(capi_m_live_handles() == 0);
  return checks_finish();
}
