/* Trains a small network on this rank's share of each batch, or with no group on all of it, and prints the
 * parameters. */
#include <stdio.h>

#include "process/distributed/rank.h"

enum { BATCH = 12, STEPS = 20 };
/* Only rank 0 uses RARE, and none uses UNUSED. TABLE's gradient is sparse. */
enum { W1, B1, TABLE, W2, RARE, UNUSED, PARAMS };

static capi_m_tensor random_tensor(int64_t rows, int64_t columns, int32_t dtype) {
  capi_m_tensor made = NULL;
  OK(capi_m_randn_lo((int64_t[]){rows, columns}, 2, &(capi_options){.dtype = dtype, .device = device}, &made));
  return made;
}

static capi_m_tensor own_rows(capi_m_tensor batch) {
  OK(capi_m_narrow_tlll(batch, 0, rank * (BATCH / size), BATCH / size, &batch));
  return batch;
}

/* Its mean over the ranks is the loss of the whole batch. */
static capi_m_tensor loss_of(const capi_m_tensor* params) {
  capi_m_tensor x = own_rows(random_tensor(BATCH, 3, CAPI_DTYPE_FLOAT64));
  capi_m_tensor y = own_rows(random_tensor(BATCH, 1, CAPI_DTYPE_FLOAT64));
  capi_m_tensor words = NULL;
  OK(capi_m_argmax_tl(x, &(int64_t){1}, &words));
  OK(capi_m_embedding_ttlbb(params[TABLE], words, -1, false, true, &words));
  OK(capi_m_addmm_ttt(params[B1], x, params[W1], &x));
  OK(capi_m_add_tt(x, words, &x));
  OK(capi_m_tanh_t(x, &x));
  OK(capi_m_mm_tt(x, params[W2], &x));
  OK(capi_m_mse_loss_tt(x, y, &x));
  if (rank == 0) {
    capi_m_tensor extra = NULL;
    OK(capi_m_sum_t(as_dtype(params[RARE], CAPI_DTYPE_FLOAT64), &extra));
    OK(capi_m_add_tts(x, extra, &(capi_scalar){.kind = CAPI_SCALAR_INT, .integer = size}, &x));
  }
  return x;
}

void training(void) {
  const int64_t shapes[PARAMS][2] = {{3, 8}, {1, 8}, {3, 8}, {8, 1}, {1, 2}, {1, 2}};
  capi_m_tensor params[PARAMS];
  OK(capi_manual_seed(rank));
  for (int i = 0; i < PARAMS; ++i) {
    params[i] = random_tensor(shapes[i][0], shapes[i][1], i == RARE ? CAPI_DTYPE_FLOAT32 : CAPI_DTYPE_FLOAT64);
    OK(capi_m_tensor_set_requires_grad(params[i], true));
  }
  if (group != NULL) OK(capi_m_process_group_broadcast_params(group, params, PARAMS, 0));

  /* With weight decay, a gradient of zeros is not the same as none. */
  capi_m_optimizer optimizer = NULL;
  OK(capi_m_optimizer_new_sgd(params, PARAMS, 0.05, 0.9, 0, 0.01, false, &optimizer));
  OK(capi_manual_seed(100));
  for (int step = 0; step < STEPS; ++step) {
    const int64_t bucket_bytes = 1 + 100 * step;
    OK(capi_m_optimizer_zero_grad(optimizer, true));
    OK(capi_m_tensor_backward(loss_of(params), NULL, NULL, false));
    if (group != NULL)
      OK(capi_m_process_group_average_grads(group, params, PARAMS, step > 0 ? &bucket_bytes : NULL));
    OK(capi_m_optimizer_step(optimizer));
  }

  for (int i = 0; i < PARAMS; ++i) {
    double values[24];
    const int64_t count = shapes[i][0] * shapes[i][1];
    OK(capi_m_tensor_copy_to(as_dtype(params[i], CAPI_DTYPE_FLOAT64), values, count * (int64_t)sizeof(double)));
    for (int64_t j = 0; j < count; ++j) printf("parameter %.17g\n", values[j]);
  }
}
