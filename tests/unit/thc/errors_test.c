#define _POSIX_C_SOURCE 200112L
#include <capi/capi.h>
#include <limits.h>
#include <math.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "unit/thc/support.h"

typedef struct {
  jmp_buf place;
  char message[256];
  int argument;
} Catch;

static void jump_for_argument(int argument, const char* message, void* data) {
  Catch* catcher = data;
  catcher->argument = argument;
  snprintf(catcher->message, sizeof catcher->message, "%s", message);
  longjmp(catcher->place, 1);
}

static void jump(const char* message, void* data) { jump_for_argument(0, message, data); }

static int jumps_from_getri(Catch* catcher, THCudaTensor* a) {
  if (setjmp(catcher->place) != 0) return 1;
  THCudaTensor_getri(state, a, a);
  return 0;
}

static int64_t live_bytes(void) {
  int64_t bytes = -1;
  EXPECT(capi_memory_live_bytes(&(capi_device){on_gpu ? CAPI_DEVICE_CUDA : CAPI_DEVICE_CPU, -1}, &bytes) == NULL);
  return bytes;
}

/* A C++ frame that was jumped over would keep its tensors, and leave the thread in the call's modes. */
static void a_handler_may_longjmp(void) {
  THCudaTensor* singular = tensor(FLOATS(1, 2, 2, 4), SIZES(2, 2));
  THCudaTensor* oblong = tensor(FLOATS(1, 2), SIZES(1, 2));
  Catch catcher;
  THSetErrorHandler(jump, &catcher);
  THSetArgErrorHandler(jump_for_argument, &catcher);
  EXPECT(jumps_from_getri(&catcher, singular));
  int64_t mode = 0;
  EXPECT(capi_mode_enter_inference(true, &mode) == NULL);
  const int64_t before = live_bytes();
  for (int i = 0; i < 20; ++i) {
    EXPECT(jumps_from_getri(&catcher, singular));
    EXPECT(catcher.argument == 0 && strstr(catcher.message, "THCudaTensor_getri: ") == catcher.message);
    EXPECT(strstr(catcher.message, "singular") != NULL && strstr(catcher.message, "frame #") == NULL);
    EXPECT(jumps_from_getri(&catcher, oblong));
    EXPECT(catcher.argument == 2);
    EXPECT(strstr(catcher.message, "argument 'a' has the sizes [1, 2]") != NULL);
  }
  EXPECT(live_bytes() == before);
  bool in_inference = false;
  EXPECT(capi_mode_inference_enabled(&in_inference) == NULL && in_inference);
  EXPECT(capi_mode_leave(mode) == NULL);
  THSetErrorHandler(NULL, NULL);
  THSetArgErrorHandler(NULL, NULL);
  EXPECT(has(singular, SIZES(2, 2), FLOATS(1, 2, 2, 4)));
}

static void with_no_handler_for_arguments_the_other_is_called(void) {
  THSetDefaultArgErrorHandler(NULL, NULL);
  REFUSED(THCudaTensor_zero(state, NULL), 0, "THCudaTensor_zero: argument 'self' is NULL");
  watch_failures();
}

static void* fail_once(void* unused) {
  THCudaTensor_zero(NULL, unused);
  return NULL;
}

static void count_failure(const char* message, void* count) { *(int*)count += message != NULL; }

static void a_threads_handler_is_its_own(void) {
  int count = 0;
  pthread_t thread;
  THSetErrorHandler(count_failure, &count);
  REFUSED((pthread_create(&thread, NULL, fail_once, NULL), pthread_join(thread, NULL)), 0, "the state is NULL");
  EXPECT(count == 0);
  fail_once(NULL);
  EXPECT(count == 1);
  THSetErrorHandler(NULL, NULL);
}

static void with_no_handler_a_failure_is_printed_and_the_first_is_kept(void) {
  THSetDefaultErrorHandler(NULL, NULL);
  THSetDefaultArgErrorHandler(NULL, NULL);
  FILE* printed = tmpfile();
  const int real_stderr = dup(STDERR_FILENO);
  dup2(fileno(printed), STDERR_FILENO);
  const char* at_first = capi_thc_error(state);
  THCudaTensor_zero(state, NULL);
  THCudaTensor_fill(state, NULL, 1);
  THCudaTensor_zero(state, blank());
  dup2(real_stderr, STDERR_FILENO);
  close(real_stderr);
  watch_failures();

  char text[256] = "";
  EXPECT(fseek(printed, 0, SEEK_SET) == 0 && fread(text, 1, sizeof text - 1, printed) > 0);
  fclose(printed);
  EXPECT(at_first == NULL);
  EXPECT(strcmp(text, "THCudaTensor_zero: argument 'self' is NULL\nTHCudaTensor_fill: argument 'self' is NULL\n") ==
         0);
  EXPECT(strcmp(capi_thc_error(state), "THCudaTensor_zero: argument 'self' is NULL") == 0);
  capi_thc_clear_error(state);
  EXPECT(capi_thc_error(state) == NULL);
}

static void a_failed_call_gives_nan_or_zero_or_null(void) {
  REFUSED(EXPECT(isnan(THCudaTensor_sumall(state, NULL))), 1, "NULL");
  REFUSED(EXPECT(THCudaLongTensor_get1d(state, NULL, 0) == 0), 1, "NULL");
  REFUSED(EXPECT(THCudaTensor_newClone(state, NULL) == NULL), 1, "NULL");
}

static void a_tensor_of_another_type_is_refused(void) {
  REFUSED(THCudaTensor_abs(state, blank(), (THCudaTensor*)blank_Int()), 2,
          "is a THCudaIntTensor, not a THCudaTensor");
  REFUSED(THCudaTensor_zero(state, (THCudaTensor*)host_Float(FLOATS(1), SIZES(1))), 1, "is a THFloatTensor");
}

static void sizes_beyond_memory_are_refused(void) {
  THCudaTensor* small = tensor(FLOATS(1, 2), SIZES(2));
  REFUSED(THCudaTensor_resize2d(state, small, LONG_MAX, 4), 0, "beyond any memory");
  REFUSED(THCudaTensor_resize1d(state, small, 1L << 50), 0, "allocate");
  REFUSED(THCudaTensor_newWithSize1d(state, LONG_MAX), 0, "overflow");
  REFUSED(THLongStorage_newWithSize(LONG_MAX), 0, "out of memory");
  EXPECT(has(small, SIZES(2), FLOATS(1, 2)));
}

void test_errors(void) {
  RUN(a_handler_may_longjmp);
  RUN(with_no_handler_for_arguments_the_other_is_called);
  RUN(a_threads_handler_is_its_own);
  RUN(with_no_handler_a_failure_is_printed_and_the_first_is_kept);
  RUN(a_failed_call_gives_nan_or_zero_or_null);
  RUN(a_tensor_of_another_type_is_refused);
  RUN(sizes_beyond_memory_are_refused);
}
