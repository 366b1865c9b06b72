/* How a result is written, whatever the function. */
#include "unit/thc/support.h"

static THCudaTensor* part(THCudaTensor* whole, long first, long size) {
  return kept_Float(THCudaTensor_newNarrow(state, whole, 0, first, size));
}

static void a_view_of_the_right_sizes_is_written_through(void) {
  THCudaTensor* base = tensor(FLOATS(0, 0, 0, 0), SIZES(2, 2));
  THCudaTensor_neg(state, kept_Float(THCudaTensor_newSelect(state, base, 1, 1)), tensor(FLOATS(1, 2), SIZES(2)));
  EXPECT(has(base, SIZES(2, 2), FLOATS(0, -1, 0, -2)));
}

static void the_result_may_overlap_an_input_in_any_way(void) {
  THCudaTensor* line = tensor(FLOATS(1, 2, 3, 4), SIZES(4));
  THCudaTensor_mul(state, part(line, 1, 3), part(line, 0, 3), 10);
  EXPECT(has(line, SIZES(4), FLOATS(1, 10, 20, 30)));
  THCudaTensor_copy(state, part(line, 1, 3), part(line, 0, 3));
  EXPECT(has(line, SIZES(4), FLOATS(1, 1, 10, 20)));

  THCudaTensor* square = tensor(FLOATS(1, 2, 3, 4), SIZES(2, 2));
  THCudaTensor_cadd(state, square, square, 10, transposed(square));
  EXPECT(has(square, SIZES(2, 2), FLOATS(11, 32, 23, 44)));
}

static void an_input_keeps_its_order_while_it_is_resized_as_the_result(void) {
  THCudaTensor* second = transposed(tensor(FLOATS(1, 2, 3, 4), SIZES(2, 2)));
  THCudaTensor_cadd(state, second, tensor(FLOATS(10, 20, 30, 40), SIZES(4)), 1, second);
  EXPECT(has(second, SIZES(4), FLOATS(11, 23, 32, 44)));
}

static void an_element_that_a_view_repeats_changes_once(void) {
  THCudaTensor* row = tensor(FLOATS(1, 2, 3), SIZES(3));
  THCudaTensor* expanded = kept_Float(THCudaTensor_newWithTensor(state, row));
  THLongStorage* strides = storage(SIZES(1, 1));
  strides->data[0] = 0;
  THCudaTensor_resize(state, expanded, storage(SIZES(2, 3)), strides);
  THCudaTensor_add(state, expanded, expanded, 10);
  EXPECT(has(row, SIZES(3), FLOATS(11, 12, 13)));
  THCudaTensor* windows = kept_Float(THCudaTensor_newUnfold(state, row, 0, 2, 1));
  THCudaTensor_add(state, windows, windows, 10);
  EXPECT(has(row, SIZES(3), FLOATS(21, 22, 23)));
  REFUSED(THCudaTensor_maskedFill(state, expanded, expanded, 0), 1, "is expanded");
  THCudaTensor_fill(state, expanded, 5);
  EXPECT(has(row, SIZES(3), FLOATS(5, 5, 5)));
}

static void a_failure_leaves_the_result_alone(void) {
  THCudaIntTensor* result = tensor_Int((int[]){7}, SIZES(1));
  THCudaIntTensor* zeros = tensor_Int((int[]){1, 0}, SIZES(2));
  REFUSED(THCudaIntTensor_cdiv(state, result, zeros, zeros), 0, "divided by 0");
  EXPECT(has_Int(result, SIZES(1), (int[]){7}));
}

static void empty_inputs_give_an_empty_result(void) {
  THCudaTensor* result = tensor(FLOATS(1), SIZES(1));
  THCudaTensor_cmul(state, result, blank(), blank());
  EXPECT(THCudaTensor_nDimension(state, result) == 0 && THCudaTensor_nElement(state, result) == 0);
}

void test_results(void) {
  RUN(a_view_of_the_right_sizes_is_written_through);
  RUN(the_result_may_overlap_an_input_in_any_way);
  RUN(an_input_keeps_its_order_while_it_is_resized_as_the_result);
  RUN(an_element_that_a_view_repeats_changes_once);
  RUN(a_failure_leaves_the_result_alone);
  RUN(empty_inputs_give_an_empty_result);
}
