#include <float.h>
#include <math.h>

#include "unit/thc/support.h"

/* Some elements of an array, for the models to reduce. */
typedef struct {
  const float* first;
  long count, step;
} Line;

static double item(Line line, long i) { return line.first[i * line.step]; }

static double sum_of(Line line) {
  double total = 0;
  for (long i = 0; i < line.count; ++i) total += item(line, i);
  return total;
}

static double product_of(Line line) {
  double total = 1;
  for (long i = 0; i < line.count; ++i) total *= item(line, i);
  return total;
}

static double squares_about_mean(Line line) {
  double total = 0;
  for (long i = 0; i < line.count; ++i) total += pow(item(line, i) - sum_of(line) / (double)line.count, 2);
  return total;
}

static double norm_of(Line line, double p) {
  double total = 0;
  for (long i = 0; i < line.count; ++i) {
    const double size = fabs(item(line, i));
    total = isinf(p) ? fmax(total, size) : total + (p == 0 ? size != 0 : pow(size, p));
  }
  return p == 0 || isinf(p) ? total : pow(total, 1 / p);
}

/* Of the largest for a sign of 1, and the smallest for -1. */
static long place_of(Line line, int sign) {
  long best = 0;
  for (long i = 0; i < line.count; ++i) best = sign * item(line, i) > sign * item(line, best) ? i : best;
  return best;
}

static const float powers[] = {0, 0.5F, 1, 2, 3, INFINITY};
enum { POWERS = sizeof powers / sizeof *powers };

static void reductions_of_everything_equal_a_loop(void) {
  float* data = noise(12);
  THCudaTensor* x = transposed(tensor(data, SIZES(3, 4)));
  const Line all = {data, 12, 1};
  EXPECT(THCudaTensor_minall(state, x) == item(all, place_of(all, -1)));
  EXPECT(THCudaTensor_maxall(state, x) == item(all, place_of(all, 1)));
  EXPECT(near(THCudaTensor_sumall(state, x), sum_of(all)));
  EXPECT(near(THCudaTensor_prodall(state, x), product_of(all)));
  EXPECT(near(THCudaTensor_meanall(state, x), sum_of(all) / 12));
  EXPECT(near(THCudaTensor_varall(state, x), squares_about_mean(all) / 11));
  EXPECT(near(THCudaTensor_stdall(state, x), sqrt(squares_about_mean(all) / 11)));

  float* other = noise(12);
  float differences[12];
  other[5] = data[5] = 0;
  for (int i = 0; i < 12; ++i) differences[i] = data[i] - other[i];
  x = tensor(data, SIZES(3, 4));
  for (int i = 0; i < POWERS; ++i) {
    EXPECT(near(THCudaTensor_normall(state, x, powers[i]), norm_of(all, powers[i])));
    EXPECT(near(THCudaTensor_dist(state, x, tensor(other, SIZES(2, 6)), powers[i]),
                norm_of((Line){differences, 12, 1}, powers[i])));
  }
}

static void long_sums_do_not_drift(void) {
  THCudaTensor* x = blank();
  THCudaTensor* zeros = blank();
  THCudaTensor* result = blank();
  THCudaTensor_zeros(state, zeros, storage(SIZES(1, 4000000)));
  THCudaTensor_add(state, x, zeros, 0.1F);
  EXPECT(near(THCudaTensor_normall(state, x, 1), 4e5) && near(THCudaTensor_dist(state, x, zeros, 2), 200));
  EXPECT(near(THCudaTensor_sumall(state, x), 4e5) && near(THCudaTensor_dot(state, x, x), 4e4));
  THCudaTensor_norm(state, result, x, 1, 1);
  EXPECT(has(result, SIZES(1, 1), FLOATS(4e5F)));
  THCudaTensor_renorm(state, result, x, 1, 0, 100);
  EXPECT(near(THCudaTensor_sumall(state, result), 100));
}

static void any_number_but_zero_is_true(void) {
  EXPECT(THCudaTensor_logicalall(state, tensor(FLOATS(1, -0.25F), SIZES(2))) == 1);
  EXPECT(THCudaTensor_logicalall(state, tensor(FLOATS(1, 0), SIZES(2))) == 0);
  EXPECT(THCudaTensor_logicalany(state, tensor(FLOATS(0, 0.25F), SIZES(2))) == 1);
  EXPECT(THCudaTensor_logicalany(state, tensor(FLOATS(0, 0), SIZES(2))) == 0);
}

static void an_empty_tensor_reduces_to_the_starting_value(void) {
  THCudaTensor* empty = blank();
  EXPECT(THCudaTensor_sumall(state, empty) == 0 && THCudaTensor_prodall(state, empty) == 1);
  EXPECT(THCudaTensor_minall(state, empty) == FLT_MAX && THCudaTensor_maxall(state, empty) == -FLT_MAX);
  EXPECT(THCudaTensor_logicalall(state, empty) == 1 && THCudaTensor_logicalany(state, empty) == 0);
  EXPECT(THCudaTensor_normall(state, empty, INFINITY) == 0 && THCudaTensor_dist(state, empty, empty, 2) == 0);
  REFUSED(THCudaTensor_meanall(state, empty), 1, "is empty");
  REFUSED(THCudaTensor_varall(state, empty), 1, "is empty");
  REFUSED(THCudaTensor_sum(state, empty, empty, 0), 3, "has 0 dimensions");
}

/* `call` writes r from x, which is 2 by 3 by 4, along `dim`. `model` is the element for `line`, which for a running
 * reduction ends at that element. It is tried along each dimension, with r a new tensor and with r being x. */
#define ALONG(running, call, model)                                                   \
  do                                                                                  \
    for (int turn = 0; turn < 6; ++turn) {                                            \
      const int dim = turn / 2;                                                       \
      const long step = LONGS(12, 4, 1)[dim];                                         \
      long sizes[] = {2, 3, 4, 0};                                                    \
      const float* data = noise(24);                                                  \
      THCudaTensor* x = tensor(data, sizes);                                          \
      THCudaTensor* r = turn % 2 == 0 ? blank() : x;                                  \
      float expected[24];                                                             \
      int count = 0;                                                                  \
      for (long i = 0; i < 24; ++i) {                                                 \
        const long place = i / step % sizes[dim];                                     \
        const Line line = {data + i - place * step, place + 1, step};                 \
        if ((running) || place == sizes[dim] - 1) expected[count++] = (float)(model); \
      }                                                                               \
      if (!(running)) sizes[dim] = 1;                                                 \
      call;                                                                           \
      EXPECT(has(r, sizes, expected));                                                \
    }                                                                                 \
  while (0)

static void reductions_along_a_dimension_keep_it(void) {
  ALONG(0, THCudaTensor_sum(state, r, x, dim), sum_of(line));
  ALONG(0, THCudaTensor_prod(state, r, x, dim), product_of(line));
  ALONG(0, THCudaTensor_mean(state, r, x, dim), sum_of(line) / (double)line.count);
  for (int p = 0; p < POWERS; ++p)
    ALONG(0, THCudaTensor_norm(state, r, x, powers[p], dim), norm_of(line, powers[p]));
  REFUSED(THCudaTensor_sum(state, blank(), tensor(FLOATS(1), SIZES(1)), -1), 3, "is -1");
}

static void the_flag_of_var_and_std_divides_by_the_whole_count(void) {
  for (int flag = 0; flag <= 1; ++flag) {
    ALONG(0, THCudaTensor_var(state, r, x, dim, flag), squares_about_mean(line) / (double)(line.count - 1 + flag));
    ALONG(0, THCudaTensor_std(state, r, x, dim, flag),
          sqrt(squares_about_mean(line) / (double)(line.count - 1 + flag)));
  }
}

static void the_indices_of_min_and_max_count_from_one(void) {
  ALONG(0, THCudaTensor_min(state, r, blank(), x, dim), item(line, place_of(line, -1)));
  ALONG(0, THCudaTensor_min(state, blank(), r, x, dim), place_of(line, -1) + 1);
  ALONG(0, THCudaTensor_max(state, r, blank(), x, dim), item(line, place_of(line, 1)));
  ALONG(0, THCudaTensor_max(state, blank(), r, x, dim), place_of(line, 1) + 1);
}

static void an_index_that_a_float_cannot_hold_is_refused(void) {
  THCudaTensor* x = blank();
  THCudaTensor_zeros(state, x, storage(SIZES((1 << 24) + 1)));
  THCudaTensor_set1d(state, x, 1 << 24, 1);
  REFUSED(THCudaTensor_max(state, blank(), blank(), x, 0), 2, "a float cannot hold");
}

static void running_reductions_equal_a_loop(void) {
  ALONG(1, THCudaTensor_cumsum(state, r, x, dim), sum_of(line));
  ALONG(1, THCudaTensor_cumprod(state, r, x, dim), product_of(line));
}

static void renorm_scales_down_only_the_slices_that_are_too_long(void) {
  const float data[] = {3, 0.3F, -4, 0.4F};
  THCudaTensor* x = tensor(data, SIZES(2, 2));
  THCudaTensor* rows = blank();
  THCudaTensor_renorm(state, rows, x, 1, 0, 4);
  EXPECT(has(rows, SIZES(2, 2), FLOATS(3, 0.3F, -4 * 4 / 4.4F, 0.4F * 4 / 4.4F)));
  THCudaTensor_renorm(state, x, x, 2, 1, 1);
  EXPECT(has(x, SIZES(2, 2), FLOATS(0.6F, 0.3F, -0.8F, 0.4F)));
  REFUSED(THCudaTensor_renorm(state, x, x, 0, 1, 1), 3, "not positive");
  REFUSED(THCudaTensor_renorm(state, x, tensor(data, SIZES(4)), 2, 0, 1), 2, "not 2 or more");
}

void test_reductions(void) {
  RUN(reductions_of_everything_equal_a_loop);
  RUN(long_sums_do_not_drift);
  RUN(any_number_but_zero_is_true);
  RUN(an_empty_tensor_reduces_to_the_starting_value);
  RUN(reductions_along_a_dimension_keep_it);
  RUN(the_flag_of_var_and_std_divides_by_the_whole_count);
  RUN(the_indices_of_min_and_max_count_from_one);
  RUN(an_index_that_a_float_cannot_hold_is_refused);
  RUN(running_reductions_equal_a_loop);
  RUN(renorm_scales_down_only_the_slices_that_are_too_long);
}
