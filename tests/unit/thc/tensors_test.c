#include <limits.h>

#include "unit/thc/support.h"

#define THC_GENERIC_FILE "unit/thc/generic/tensors.h"
#include <THC/THCGenerateAllTypes.h>

static void an_element_keeps_all_its_bits(void) {
  THCudaLongTensor* longs = tensor_Long(LONGS(0, 0), SIZES(2));
  THCudaLongTensor_fill(state, longs, LONG_MAX - 1);
  THCudaLongTensor_set1d(state, longs, 1, LONG_MIN + 1);
  EXPECT(THCudaLongTensor_get1d(state, longs, 0) == LONG_MAX - 1 && values_Long(longs)[1] == LONG_MIN + 1);
  THCudaDoubleTensor* doubles = tensor_Double((double[]){0}, SIZES(1));
  THCudaDoubleTensor_fill(state, doubles, 0.1);
  EXPECT(THCudaDoubleTensor_get1d(state, doubles, 0) == 0.1);
}

static void two_empty_tensors_share_nothing(void) {
  THCudaTensor* one = blank();
  THCudaTensor* other = kept_Float(THCudaTensor_newWithTensor(state, one));
  THCudaTensor_zeros(state, one, storage(SIZES(1)));
  THCudaTensor_ones(state, other, storage(SIZES(1)));
  EXPECT(has(one, SIZES(1), FLOATS(0)));
}

static void a_long_storage_holds_its_items(void) {
  THLongStorage* made[] = {THLongStorage_new(), THLongStorage_newWithSize1(1), THLongStorage_newWithSize2(1, 2),
                           THLongStorage_newWithSize3(1, 2, 3), THLongStorage_newWithSize4(1, 2, 3, 4)};
  for (long count = 0; count <= 4; ++count) {
    EXPECT(THLongStorage_size(made[count]) == count);
    for (long i = 0; i < count; ++i) EXPECT(THLongStorage_get(made[count], i) == i + 1);
    THLongStorage_free(made[count]);
  }

  THLongStorage* items = storage(SIZES(1, 2));
  THLongStorage_retain(items);
  THLongStorage_free(items);
  THLongStorage_fill(items, 7);
  THLongStorage_resize(items, 100);
  THLongStorage_set(items, 99, -5);
  EXPECT(items->size == 100 && items->data[1] == 7 && THLongStorage_data(items)[99] == -5);
  REFUSED(THLongStorage_get(items, 100), 2, "there are 100 items");
  REFUSED(THLongStorage_set(items, -1, 0), 2, "is -1");
  REFUSED(THLongStorage_resize(items, -1), 2, "is -1");
  REFUSED(THLongStorage_size(NULL), 1, "NULL");
}

void test_tensors(void) {
  FOR_EACH_TYPE(run_type);
  RUN(an_element_keeps_all_its_bits);
  RUN(two_empty_tensors_share_nothing);
  RUN(a_long_storage_holds_its_items);
}
