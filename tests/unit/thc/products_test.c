#include <math.h>

#include "unit/thc/matrices.h"

typedef void Product(THCState*, THCudaTensor*, float, THCudaTensor*, float, THCudaTensor*, THCudaTensor*);

/* With the result a new tensor, t, and each factor. */
static void check(Product* function, const long* t_sizes, const float* a, const long* a_sizes, const float* b,
                  const long* b_sizes, const float* product) {
  const long count = count_of(t_sizes);
  float* t = noise(count);
  for (int way = 0; way < 4; ++way) {
    THCudaTensor* tensors[] = {blank(), tensor(t, t_sizes), tensor(a, a_sizes), tensor(b, b_sizes)};
    function(state, tensors[way], 0.5F, tensors[1], -2, tensors[2], tensors[3]);
    EXPECT(has(tensors[way], t_sizes, combined(0.5F, t, -2, product, count)));
  }

  t[0] = NAN;
  THCudaTensor* unset = tensor(t, t_sizes);
  function(state, unset, 0, unset, 1, tensor(a, a_sizes), tensor(b, b_sizes));
  EXPECT(has(unset, t_sizes, product));
  REFUSED(function(state, unset, 1, tensor(t, SIZES(1)), 1, tensor(a, a_sizes), tensor(b, b_sizes)), 3,
          "has the sizes [1]");
  REFUSED(function(state, unset, 1, unset, 1, tensor(a, a_sizes), tensor(b, SIZES(1, 1, 1, 1))), 6, "not");
}

static void products_equal_a_loop(void) {
  const float* a = noise(24);
  const float* b = noise(40);
  about("addmv");
  check(THCudaTensor_addmv, SIZES(3), a, SIZES(3, 4), b, SIZES(4), times(a, b, 3, 4, 1));
  about("addmm");
  check(THCudaTensor_addmm, SIZES(3, 5), a, SIZES(3, 4), b, SIZES(4, 5), times(a, b, 3, 4, 5));
  check(THCudaTensor_addmm, SIZES(4, 4), a, SIZES(4, 4), b, SIZES(4, 4), times(a, b, 4, 4, 4));
  about("addr");
  check(THCudaTensor_addr, SIZES(3, 5), a, SIZES(3), b, SIZES(5), times(a, b, 3, 1, 5));

  const float* first = times(a, b, 3, 4, 5);
  const float* second = times(a + 12, b + 20, 3, 4, 5);
  float both[30];
  for (int i = 0; i < 30; ++i) both[i] = i < 15 ? first[i] : second[i - 15];
  about("addbmm");
  check(THCudaTensor_addbmm, SIZES(3, 5), a, SIZES(2, 3, 4), b, SIZES(2, 4, 5), combined(1, first, 1, second, 15));
  about("baddbmm");
  check(THCudaTensor_baddbmm, SIZES(2, 3, 5), a, SIZES(2, 3, 4), b, SIZES(2, 4, 5), both);
}

static void dot_flattens(void) {
  const float* a = noise(12);
  const float* b = noise(12);
  THCudaTensor* x = transposed(tensor(a, SIZES(3, 4)));
  EXPECT(near(THCudaTensor_dot(state, x, tensor(b, SIZES(2, 3, 2))), *times(flipped(a, 3, 4), b, 1, 12, 1)));
  EXPECT(THCudaTensor_dot(state, blank(), blank()) == 0);
  REFUSED(THCudaTensor_dot(state, x, tensor(b, SIZES(4))), 2, "has 4 elements");
}

void test_products(void) {
  RUN(products_equal_a_loop);
  RUN(dot_flattens);
}
