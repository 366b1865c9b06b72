#include <capi/capi.h>
#include <string.h>

#include "unit/thc/support.h"

#define THC_GENERIC_FILE "unit/thc/generic/bridge.h"
#include <THC/THCGenerateAllTypes.h>

static capi_options floats_here(void) {
  return (capi_options){.dtype = CAPI_DTYPE_FLOAT32, .device = {on_gpu ? CAPI_DEVICE_CUDA : CAPI_DEVICE_CPU, -1}};
}

static THCudaTensor* taken_over(capi_u_tensor handle) {
  THCudaTensor* made = kept_Float(THCudaTensor_newFromUnmanaged(state, handle));
  capi_u_release(handle);
  return made;
}

static capi_u_tensor ones(const int64_t* sizes, int64_t count, capi_options options) {
  capi_u_tensor made = NULL;
  EXPECT(capi_u_ones_lo(sizes, count, &options, &made) == NULL);
  return made;
}

static void shapes_that_th_lacks_become_ones_that_it_has(void) {
  EXPECT(has(taken_over(ones(NULL, 0, floats_here())), SIZES(1), FLOATS(1)));
  EXPECT(has_sizes(taken_over(ones(LONGS(3, 0), 2, floats_here())), LONGS(0)));
  capi_u_tensor empty = THCudaTensor_toUnmanaged(state, blank());
  int64_t count = -1;
  EXPECT(capi_u_tensor_numel(empty, &count) == NULL && count == 0);
  EXPECT(has_sizes(taken_over(empty), LONGS(0)));
}

static void a_handle_that_cannot_be_viewed_is_refused(void) {
  capi_options options = floats_here();
  capi_u_tensor dense = ones(LONGS(2), 1, options);
  capi_u_tensor other = NULL;
  REFUSED(THCudaIntTensor_newFromUnmanaged(state, dense), 1, "holds Float, not Int");
  REFUSED(taken_over(NULL), 1, "NULL");
  EXPECT(capi_u_tensor_to_sparse(dense, &other) == NULL);
  REFUSED(taken_over(other), 1, "not strided");
  EXPECT(capi_u__neg_view_t(dense, &other) == NULL);
  REFUSED(taken_over(other), 1, "clone it first");
  capi_u_release(dense);

  capi_m_tensor managed = NULL;
  EXPECT(capi_m_ones_lo(LONGS(2), 1, &options, &managed) == NULL);
  REFUSED(THCudaTensor_newFromUnmanaged(state, (capi_u_tensor)managed), 1, "is a managed handle");
  capi_m_release(managed);
  options.device.type = CAPI_DEVICE_META;
  REFUSED(taken_over(ones(LONGS(2), 1, options)), 1, "is on meta");
}

static void autograd_notices_a_write_to_what_it_saved(void) {
  capi_options options = floats_here();
  options.requires_grad = true;
  capi_u_tensor leaf = ones(NULL, 0, options);
  capi_u_tensor square = NULL;
  EXPECT(capi_u_mul_tt(leaf, leaf, &square) == NULL);
  THCudaTensor* old = taken_over(leaf);
  THCudaTensor_add(state, old, old, 1);
  capi_error* error = capi_u_tensor_backward(square, NULL, NULL, false);
  EXPECT(strstr(capi_error_message(error), "modified by an inplace operation") != NULL);
  capi_error_release(error);
  capi_u_release(square);
}

static void the_threads_modes_change_nothing(void) {
  int64_t inference = 0;
  int64_t autocast = 0;
  EXPECT(capi_mode_enter_inference(true, &inference) == NULL);
  EXPECT(capi_mode_enter_autocast(floats_here().device.type, 0, true, false, &autocast) == NULL);
  THCudaTensor* made_inside = taken_over(ones(LONGS(1, 1), 2, floats_here()));
  THCudaTensor* fine = tensor(FLOATS(1.0002F), SIZES(1, 1));
  THCudaTensor_addmm(state, fine, 0, fine, 1, fine, made_inside);
  EXPECT(THCudaTensor_dot(state, fine, made_inside) == 1.0002F);
  EXPECT(capi_mode_leave(autocast) == NULL && capi_mode_leave(inference) == NULL);
  THCudaTensor_add(state, made_inside, made_inside, 1);
  EXPECT(has(made_inside, SIZES(1, 1), FLOATS(2)));
}

void test_bridge(void) {
  FOR_EACH_TYPE(run_type);
  RUN(shapes_that_th_lacks_become_ones_that_it_has);
  RUN(a_handle_that_cannot_be_viewed_is_refused);
  RUN(autograd_notices_a_write_to_what_it_saved);
  RUN(the_threads_modes_change_nothing);
}
