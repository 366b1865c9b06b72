#include <limits.h>

#include "unit/thc/support.h"

static void triangles_equal_a_loop(void) {
  const long diagonals[] = {LONG_MIN, -2, -1, 0, 1, 3, LONG_MAX};
  const float* data = noise(12);
  for (int turn = 0; turn < 7; ++turn) {
    const long k = diagonals[turn];
    float lower[12];
    float upper[12];
    for (int i = 0; i < 12; ++i) {
      lower[i] = i % 4 - i / 4 <= k ? data[i] : 0;
      upper[i] = i % 4 - i / 4 >= k ? data[i] : 0;
    }
    THCudaTensor* x = tensor(data, SIZES(3, 4));
    THCudaTensor* result = blank();
    THCudaTensor_tril(state, result, x, k);
    THCudaTensor_triu(state, x, x, k);
    EXPECT(has(result, SIZES(3, 4), lower) && has(x, SIZES(3, 4), upper));
  }
  REFUSED(THCudaTensor_tril(state, blank(), tensor(data, SIZES(2, 2, 2)), 0), 2, "not 2");
}

static void cat_joins_along_any_dimension_even_a_new_one(void) {
  THCudaTensor* a = tensor(FLOATS(1, 2, 3, 4), SIZES(2, 2));
  THCudaTensor* b = tensor(FLOATS(5, 6, 7, 8), SIZES(2, 2));
  THCudaTensor* column = tensor(FLOATS(9, 10), SIZES(2));
  THCudaTensor* result = blank();
  THCudaTensor_cat(state, result, a, b, 0);
  EXPECT(has(result, SIZES(4, 2), FLOATS(1, 2, 3, 4, 5, 6, 7, 8)));
  THCudaTensor_cat(state, result, a, b, 2);
  EXPECT(has(result, SIZES(2, 2, 2), FLOATS(1, 5, 2, 6, 3, 7, 4, 8)));
  THCudaTensor_catArray(state, b, (THCudaTensor*[]){a, blank(), column, b}, 4, 1);
  EXPECT(has(b, SIZES(2, 5), FLOATS(1, 2, 9, 5, 6, 3, 4, 10, 7, 8)));
  THCudaTensor_cat(state, result, blank(), blank(), 0);
  EXPECT(has_sizes(result, LONGS(0)));

  REFUSED(THCudaTensor_cat(state, result, a, b, 0), 3, "do not join");
  REFUSED(THCudaTensor_cat(state, result, a, a, -1), 4, "is -1");
  REFUSED(THCudaTensor_catArray(state, result, (THCudaTensor*[]){a, NULL}, 2, 0), 2, "item 1");
  REFUSED(THCudaTensor_catArray(state, result, &a, 0, 0), 3, "is 0");
  REFUSED(THCudaTensor_catArray(state, result, NULL, 1, 0), 2, "NULL");
}

void test_arranging(void) {
  RUN(triangles_equal_a_loop);
  RUN(cat_joins_along_any_dimension_even_a_new_one);
}
