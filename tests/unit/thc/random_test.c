#include <limits.h>
#include <math.h>

#include "unit/thc/support.h"

enum { DRAWS = 40000 };

/* Whether that share of the elements is below the limit, to within five standard errors. */
static int share_below(THCudaTensor* x, double limit, double share) {
  const float* drawn = values(x);
  double below = 0;
  for (int i = 0; i < DRAWS; ++i) below += drawn[i] < limit;
  return fabs(below / DRAWS - share) <= 5 * sqrt(share * (1 - share) / DRAWS);
}

static void expect_uniform(THCudaTensor* x, double low, double high) {
  EXPECT(share_below(x, low, 0) && share_below(x, high + 1e-6, 1));
  for (int tenth = 1; tenth < 10; ++tenth) EXPECT(share_below(x, low + (high - low) * tenth / 10, tenth / 10.0));
}

static void expect_normal(THCudaTensor* x, double mean, double deviation) {
  for (int z = -3; z <= 3; ++z) EXPECT(share_below(x, mean + z * deviation, erfc(-z / sqrt(2)) / 2));
}

static void draws_follow_their_distributions(void) {
  THCRandom_manualSeed(state, 1);
  THCudaTensor* x = blank();
  THCudaTensor_rand(state, x, storage(SIZES(DRAWS / 4, 4)));
  EXPECT(has_sizes(x, SIZES(DRAWS / 4, 4)));
  expect_uniform(x, 0, 1);
  THCudaTensor_randn(state, x, storage(SIZES(DRAWS)));
  EXPECT(has_sizes(x, SIZES(DRAWS)));
  expect_normal(x, 0, 1);
  THCudaTensor_uniform(state, x, -3, 5);
  expect_uniform(x, -3, 5);
  THCudaTensor_normal(state, x, 10, 2);
  expect_normal(x, 10, 2);
  THCudaTensor_bernoulli(state, x, 0.3);
  EXPECT(share_below(x, 0, 0) && share_below(x, 1e-9, 0.7) && share_below(x, 1, 0.7) && share_below(x, 1.001, 1));
  THCudaTensor_bernoulli(state, x, 2);
  EXPECT(share_below(x, 1, 0));
  THCudaTensor_uniform(state, x, 1, -1);
  expect_uniform(x, -1, 1);
}

static float draw(THCState* from) {
  THCudaTensor* x = blank();
  THCudaTensor_rand(from, x, storage(SIZES(4)));
  return THCudaTensor_sumall(from, x);
}

static void a_seed_repeats_the_draws(void) {
  THCRandom_manualSeed(state, ULONG_MAX);
  const float first = draw(state);
  EXPECT(THCRandom_initialSeed(state) == ULONG_MAX && draw(state) != first);
  THCRandom_manualSeedAll(state, ULONG_MAX);
  EXPECT(draw(state) == first);

  unsigned long seed = THCRandom_seed(state);
  EXPECT(seed != ULONG_MAX && THCRandom_initialSeed(state) == seed);
  EXPECT(THCRandom_seedAll(state) != seed);
  seed = THCRandom_initialSeed(state);
  const float unpredictable = draw(state);
  THCRandom_manualSeed(state, seed);
  EXPECT(draw(state) == unpredictable);
}

static void states_draw_apart(void) {
  THCState* other = THCState_alloc();
  THCudaInit(other);
  THCRandom_manualSeed(state, 5);
  const float first = draw(state);
  THCRandom_manualSeed(state, 5);
  EXPECT(THCRandom_initialSeed(other) != 5 && draw(other) != first && draw(state) == first);
  THCState_free(other);
}

static void a_saved_generator_goes_on_from_where_it_was(void) {
  THByteTensor* saved = kept_host_Byte(THByteTensor_new());
  draw(state);
  THCRandom_getRNGState(state, saved);
  const float next = draw(state);
  THCRandom_setRNGState(state, saved);
  EXPECT(draw(state) == next);
  THByteTensor_resize1d(saved, 3);
  REFUSED(THCRandom_setRNGState(state, saved), 0, "size");
}

void test_random(void) {
  RUN(draws_follow_their_distributions);
  RUN(a_seed_repeats_the_draws);
  RUN(states_draw_apart);
  RUN(a_saved_generator_goes_on_from_where_it_was);
}
