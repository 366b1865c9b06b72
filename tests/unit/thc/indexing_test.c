#include <limits.h>
#include <math.h>
#include <string.h>

#include "unit/thc/support.h"

/* Calls the function with the indices on the device, or its twin with them on the host. */
#define WITH_INDICES(on_host, name, before, list, count, after)                               \
  ((on_host) ? THCudaTensor_##name##_long(state, before, host_Long(list, SIZES(count)) after) \
             : THCudaTensor_##name(state, before, as_floats(list, count) after))
#define ARGUMENTS(...) __VA_ARGS__
#define THEN(argument) , argument

static THCudaTensor* as_floats(const long* items, long count) {
  float converted[4];
  for (long i = 0; i < count; ++i) converted[i] = (float)items[i];
  return tensor(converted, SIZES(count));
}

static void slices_equal_a_loop(void) {
  const long distinct[] = {3, 1};
  const long repeated[] = {2, 2};
  for (int turn = 0; turn < 4; ++turn) {
    const int on_host = turn / 2, dim = turn % 2;
    const long* picked_sizes = dim == 0 ? SIZES(2, 3) : SIZES(3, 2);
    const float* data = noise(9);
    const float* source = noise(6);
    float copied[9], added[9], filled[9], selected[6];
    memcpy(copied, data, sizeof copied);
    memcpy(added, data, sizeof added);
    memcpy(filled, data, sizeof filled);
    for (long i = 0; i < 6; ++i) {
      const long slice = dim == 0 ? i / 3 : i % 2, step = dim == 0 ? 3 : 1, within = dim == 0 ? i % 3 : i / 2 * 3;
      const long place = (distinct[slice] - 1) * step + within;
      copied[place] = source[i];
      filled[place] = 7;
      selected[i] = data[place];
      added[(repeated[slice] - 1) * step + within] += source[i];
    }

    THCudaTensor* src = tensor(source, picked_sizes);
    THCudaTensor* x = tensor(data, SIZES(3, 3));
    WITH_INDICES(on_host, indexCopy, ARGUMENTS(x, dim), distinct, 2, THEN(src));
    EXPECT(has(x, SIZES(3, 3), copied));
    x = tensor(data, SIZES(3, 3));
    WITH_INDICES(on_host, indexAdd, ARGUMENTS(x, dim), repeated, 2, THEN(src));
    EXPECT(has(x, SIZES(3, 3), added));
    x = tensor(data, SIZES(3, 3));
    WITH_INDICES(on_host, indexFill, ARGUMENTS(x, dim), distinct, 2, THEN(7));
    EXPECT(has(x, SIZES(3, 3), filled));
    x = tensor(data, SIZES(3, 3));
    WITH_INDICES(on_host, indexSelect, ARGUMENTS(x, x, dim), distinct, 2, );
    EXPECT(has(x, picked_sizes, selected));
  }
}

static void a_slice_of_the_source_may_have_another_shape_or_be_the_tensors_own(void) {
  THCudaTensor* x = tensor(FLOATS(1, 2, 3, 4, 5, 6, 7, 8), SIZES(2, 2, 2));
  THCudaTensor_indexCopy(state, x, 0, tensor(FLOATS(2.9F), SIZES(1)), tensor(FLOATS(10, 20, 30, 40), SIZES(1, 4)));
  THCudaTensor_indexCopy(state, x, 0, tensor(FLOATS(2, 1), SIZES(2)), x);
  EXPECT(has(x, SIZES(2, 2, 2), FLOATS(10, 20, 30, 40, 1, 2, 3, 4)));
}

static void bad_indices_are_refused_before_anything_is_written(void) {
  THCudaTensor* x = tensor(FLOATS(1, 2, 3, 4), SIZES(2, 2));
  THCudaTensor* one = tensor(FLOATS(1), SIZES(1));
  REFUSED(THCudaTensor_indexFill(state, x, 0, tensor(FLOATS(1, 0), SIZES(2)), 9), 3, "holds 0, but");
  REFUSED(THCudaTensor_indexFill(state, x, 0, tensor(FLOATS(1, 3), SIZES(2)), 9), 3, "from 1 to 2");
  REFUSED(THCudaTensor_indexFill(state, x, 0, tensor(FLOATS(1, NAN), SIZES(2)), 9), 3, "nan");
  REFUSED(THCudaTensor_indexFill_long(state, x, 0, host_Long(LONGS(LONG_MIN), SIZES(1)), 9), 3,
          "holds -9223372036854775808");
  REFUSED(THCudaTensor_indexFill(state, x, 2, one, 9), 2, "has 2 dimensions");
  REFUSED(THCudaTensor_indexSelect(state, x, x, 0, x), 4, "not 1");
  REFUSED(THCudaTensor_indexAdd(state, x, 0, one, x), 3, "has 2 slices");
  REFUSED(THCudaTensor_indexAdd(state, x, 0, one, one), 4, "slices of 1 elements");
  EXPECT(has(x, SIZES(2, 2), FLOATS(1, 2, 3, 4)));
}

static void masks_choose_in_logical_order(void) {
  for (int on_host = 0; on_host <= 1; ++on_host) {
    THCudaTensor* mask = tensor(FLOATS(1, 0, 2, 1, 0, 0), SIZES(6));
    THByteTensor* bytes = host_Byte((unsigned char[]){1, 0, 2, 1, 0, 0}, SIZES(6));
    THCudaTensor* x = transposed(tensor(FLOATS(1, 4, 2, 5, 3, 6), SIZES(3, 2)));
    THCudaTensor* chosen = blank();
    on_host ? THCudaTensor_maskedSelectByte(state, chosen, x, bytes)
            : THCudaTensor_maskedSelect(state, chosen, x, mask);
    EXPECT(has(chosen, SIZES(3), FLOATS(1, 3, 4)));
    on_host ? THCudaTensor_maskedFillByte(state, x, bytes, 9) : THCudaTensor_maskedFill(state, x, mask, 9);
    EXPECT(has(x, SIZES(2, 3), FLOATS(9, 2, 9, 9, 5, 6)));
    THCudaTensor* src = transposed(tensor(FLOATS(10, 30, 20, 40), SIZES(2, 2)));
    on_host ? THCudaTensor_maskedCopyByte(state, x, bytes, src) : THCudaTensor_maskedCopy(state, x, mask, src);
    EXPECT(has(x, SIZES(2, 3), FLOATS(10, 2, 20, 30, 5, 6)));
  }
}

static void a_mask_may_choose_nothing_but_not_more_than_there_is(void) {
  THCudaTensor* x = tensor(FLOATS(1, 2), SIZES(2));
  THCudaTensor* one = tensor(FLOATS(1), SIZES(1));
  REFUSED(THCudaTensor_maskedCopy(state, x, x, one), 3, "chooses 2");
  REFUSED(THCudaTensor_maskedFill(state, x, one, 0), 2, "has 1 elements");
  THCudaTensor_maskedSelect(state, x, x, tensor(FLOATS(0, 0), SIZES(2)));
  EXPECT(has_sizes(x, LONGS(0)));
}

void test_indexing(void) {
  RUN(slices_equal_a_loop);
  RUN(a_slice_of_the_source_may_have_another_shape_or_be_the_tensors_own);
  RUN(bad_indices_are_refused_before_anything_is_written);
  RUN(masks_choose_in_logical_order);
  RUN(a_mask_may_choose_nothing_but_not_more_than_there_is);
}
