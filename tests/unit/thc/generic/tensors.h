/* The cases of tensors_test.c for one element type. */

#define TENSOR THCTensor
#define T(name, ...) THCTensor_(name)(state, __VA_ARGS__)
#define NEW_EMPTY THCTensor_(new)(state)
#define KEPT TYPED(kept)
#define CASE(name) TH_CONCAT_3(name, _, CReal)
#include "unit/thc/generic/tensors_on_either_side.h"

#define TENSOR THTensor
#define T(name, ...) THTensor_(name)(__VA_ARGS__)
#define NEW_EMPTY THTensor_(new)()
#define KEPT TYPED(kept_host)
#define CASE(name) TH_CONCAT_3(name, _, Real)
#include "unit/thc/generic/tensors_on_either_side.h" /* NOLINT(readability-duplicate-include) */

#define COPY_FROM(Type, element)                                                    \
  do {                                                                              \
    const element source[] = {1, 2, (element)3.75, 100};                            \
    const real expected[] = {1, 2, (real)source[2], 100};                           \
    THCTensor* target = TYPED(tensor)(zeros, SIZES(2, 2));                          \
    THCTensor_(copy##Type)(state, target, host_##Type(source, SIZES(4)));           \
    EXPECT(TYPED(has)(target, SIZES(2, 2), expected));                              \
    target = TYPED(tensor)(zeros, SIZES(2, 2));                                     \
    THCTensor_(copyCuda##Type)(state, target, tensor_##Type(source, SIZES(4)));     \
    EXPECT(TYPED(has)(target, SIZES(2, 2), expected));                              \
    THTensor* on_host = TYPED(host)(zeros, SIZES(2, 2));                            \
    THTensor_(copyCuda##Type)(state, on_host, tensor_##Type(source, SIZES(4)));     \
    for (int i = 0; i < 4; ++i) EXPECT(THTensor_(data)(on_host)[i] == expected[i]); \
  } while (0)

static void TYPED(copies_convert_and_go_in_logical_order)(void) {
  const real zeros[4] = {0};
  COPY_FROM(Byte, unsigned char);
  COPY_FROM(Char, char);
  COPY_FROM(Short, short);
  COPY_FROM(Int, int);
  COPY_FROM(Long, long);
  COPY_FROM(Float, float);
  COPY_FROM(Double, double);

  THCTensor* flat = TYPED(tensor)(zeros, SIZES(4));
  THCTensor_(copyCuda)(state, flat, TYPED(transposed)(TYPED(tensor)((real[]){1, 2, 3, 4}, SIZES(2, 2))));
  EXPECT(TYPED(has)(flat, SIZES(4), (real[]){1, 3, 2, 4}));
  REFUSED(THCTensor_(copy)(state, flat, TYPED(tensor)(zeros, SIZES(1))), 2, "has 1 elements, but 'self' has 4");
}

#undef COPY_FROM

static void TYPED(zeros_ones_and_reshape_resize_their_result)(void) {
  THCTensor* result = TYPED(tensor)((real[]){5, 5}, SIZES(2));
  THCTensor_(zeros)(state, result, storage(SIZES(1, 3)));
  EXPECT(TYPED(has)(result, SIZES(1, 3), (real[]){0, 0, 0}));
  THCTensor_(ones)(state, result, storage(SIZES(2, 2)));
  EXPECT(TYPED(has)(result, SIZES(2, 2), (real[]){1, 1, 1, 1}) && THCTensor_(numel)(state, result) == 4);

  THCTensor* source = TYPED(transposed)(TYPED(tensor)((real[]){1, 2, 3, 4, 5, 6}, SIZES(2, 3)));
  THCTensor_(reshape)(state, result, source, storage(SIZES(6)));
  THCTensor_(reshape)(state, source, source, storage(SIZES(2, 3)));
  EXPECT(TYPED(has)(source, SIZES(2, 3), (real[]){1, 4, 2, 5, 3, 6}));
  THCTensor_(zero)(state, source);
  EXPECT(TYPED(has)(result, SIZES(6), (real[]){1, 4, 2, 5, 3, 6}));
  REFUSED(THCTensor_(reshape)(state, result, source, storage(SIZES(5))), 3, "has 6 elements");
  EXPECT(THCTensor_(getDevice)(state, result) == (on_gpu ? 0 : -1));
}

static void TYPED(run_type)(void) {
  TH_CONCAT_3(run_tensor_cases, _, CReal)();
  TYPED(run_tensor_cases)();
  RUN(TYPED(copies_convert_and_go_in_logical_order));
  RUN(TYPED(zeros_ones_and_reshape_resize_their_result));
}
