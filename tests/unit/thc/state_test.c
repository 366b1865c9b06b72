#define _POSIX_C_SOURCE 200112L
#include <stdlib.h>

#include "unit/thc/support.h"

static const capi_device cpu = {CAPI_DEVICE_CPU, -1};

static capi_device device_of(THCState* other) {
  capi_device device = {0, 0};
  EXPECT(capi_thc_device(other, &device));
  return device;
}

static void a_state_works_only_between_init_and_shutdown(void) {
  THCState* other = THCState_alloc();
  REFUSED(EXPECT(THCudaTensor_new(other) == NULL), 0, "THCudaInit");
  THCudaInit(other);
  THCudaTensor* survivor = THCudaTensor_newWithSize1d(other, 2);
  THCudaShutdown(other);
  REFUSED(THCudaTensor_zero(other, survivor), 0, "THCudaInit");
  THCudaInit(other);
  THCudaTensor_fill(other, survivor, 7);
  EXPECT(THCudaTensor_sumall(other, survivor) == 14);
  THCudaShutdown(other);
  THCState_free(other);
  THCudaTensor_free(NULL, survivor);
  THCState_free(NULL);
  REFUSED(THCudaInit(NULL), 0, "the state is NULL");
}

static void the_device_is_a_gpu_just_where_there_is_one(void) {
  THCState* other = THCState_alloc();
  unsetenv("CAPI_THC_DEVICE");
  THCudaInit(other);
  if (device_of(other).type == CAPI_DEVICE_CUDA) {
    EXPECT(capi_thc_set_device(other, &(capi_device){CAPI_DEVICE_CUDA, 0}));
  } else {
    EXPECT(!on_gpu);
    REFUSED(EXPECT(!capi_thc_set_device(other, &(capi_device){CAPI_DEVICE_CUDA, -1})), 1, "is cuda");
  }
  THCState_free(other);
}

static void the_client_chooses_the_device(void) {
  EXPECT(device_of(state).type == (on_gpu ? CAPI_DEVICE_CUDA : CAPI_DEVICE_CPU));
  EXPECT(THCudaTensor_getDevice(state, tensor(FLOATS(1), SIZES(1))) == (on_gpu ? 0 : -1));

  THCState* other = THCState_alloc();
  THCudaInit(other);
  EXPECT(capi_thc_set_device(other, &cpu));
  THCudaTensor* on_cpu = kept_Float(THCudaTensor_newWithSize1d(other, 1));
  THCudaTensor_fill(other, on_cpu, 3);
  EXPECT(*THCudaTensor_data(other, on_cpu) == 3);
  REFUSED(capi_thc_set_device(other, &(capi_device){CAPI_DEVICE_META, -1}), 1, "neither cpu nor cuda");
  REFUSED(capi_thc_set_device(other, &(capi_device){CAPI_DEVICE_CUDA, 256}), 1, "256");
  REFUSED(capi_thc_device(other, NULL), 1, "NULL");
  EXPECT(device_of(other).type == CAPI_DEVICE_CPU);
  THCState_free(other);
}

static void the_environment_chooses_for_a_program_that_does_not(void) {
  THCState* other = THCState_alloc();
  setenv("CAPI_THC_DEVICE", "gpu", 1);
  REFUSED(THCudaInit(other), 0, "CAPI_THC_DEVICE is 'gpu'");
  setenv("CAPI_THC_DEVICE", "cuda:99", 1);
  REFUSED(THCudaInit(other), 0, "CAPI_THC_DEVICE is 'cuda:99'");
  setenv("CAPI_THC_DEVICE", "cpu", 1);
  THCudaInit(other);
  EXPECT(device_of(other).type == CAPI_DEVICE_CPU);
  unsetenv("CAPI_THC_DEVICE");
  THCState_free(other);
}

void test_state(void) {
  RUN(a_state_works_only_between_init_and_shutdown);
  RUN(the_device_is_a_gpu_just_where_there_is_one);
  RUN(the_client_chooses_the_device);
  RUN(the_environment_chooses_for_a_program_that_does_not);
}
