#include <stdio.h>

#include "package/manual/support.h"

static capi_device best_device(void) {
#include "gpu_1.inc"
  int64_t count = -1;
  OK(capi_cuda_device_count(&count));
  EXPECT((options.device.type == CAPI_DEVICE_CUDA) == (count > 0));
  return options.device;
}

static capi_m_tensor zeros_on(capi_device device) {
  capi_m_tensor made = NULL;
  OK(capi_m_zeros_lo((const int64_t[]){2, 2}, 2, &(capi_options){.device = device}, &made));
  return made;
}

/* The CPU has a stream too. */
static void streams(capi_device gpu) {
  capi_m_tensor on_gpu = zeros_on(gpu), pinned = filled(2, false);
  if (gpu.type == CAPI_DEVICE_CUDA) OK(capi_m_tensor_pin_memory(pinned, &pinned));
#include "gpu_2.inc"
  EXPECT(total(on_gpu) == 4 * 2);
}

static capi_m_tensor inputs, sums;
static void step(void) { OK(capi_m_tensor_add__t(sums, inputs, NULL)); }
static capi_m_tensor next_batch(void) { return filled(2, false); }

static void graphs(capi_device gpu) {
  const int steps = 3;
  capi_stream side;
  int64_t mode = 0;
  capi_m_cuda_graph graph = NULL;
  inputs = zeros_on(gpu);
  sums = zeros_on(gpu);
  OK(capi_cuda_synchronize(NULL));
#include "gpu_3.inc"
  OK(capi_cuda_synchronize(NULL));
  EXPECT(total(sums) == 4 * 2 * steps);
}

void run_devices(void) {
  const capi_device device = best_device();
  streams(device);
  if (device.type == CAPI_DEVICE_CUDA) {
    graphs(device);
  } else {
    puts("The sample of graphs needs a GPU, and was only compiled.");
  }
}
