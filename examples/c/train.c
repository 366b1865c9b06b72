/* Trains a network with one hidden layer to fit y = sin(3 x0) x1, in the managed layer. */
#include <capi/capi.h>
#include <stdio.h>
#include <stdlib.h>

enum { SAMPLES = 256, BATCH = 64, HIDDEN = 32, STEPS = 100 };
enum { W1, B1, W2, B2, PARAMS };

static void check(capi_error* error) {
  if (error == NULL) return;
  fprintf(stderr, "error: %s\n", capi_error_message(error));
  capi_error_release(error);
  exit(EXIT_FAILURE);
}

static capi_m_tensor random_tensor(const int64_t* sizes, int64_t dims, double spread, bool requires_grad) {
  capi_m_tensor tensor;
  check(capi_m_empty_l(sizes, dims, &tensor));
  check(capi_m_tensor_uniform__dd(tensor, -spread, spread, NULL));
  check(capi_m_tensor_set_requires_grad(tensor, requires_grad));
  return tensor;
}

/* Python's tensor[first:first + rows, column:column + columns]. */
static capi_m_tensor block(capi_m_tensor tensor, int64_t first, int64_t rows, int64_t column, int64_t columns) {
  const capi_index indices[] = {{CAPI_INDEX_SLICE, first, first + rows, 1},
                                {CAPI_INDEX_SLICE, column, column + columns, 1}};
  capi_m_tensor result;
  check(capi_m_tensor_getitem(tensor, indices, 2, NULL, 0, &result));
  return result;
}

/* A result may be written over its argument's handle, since the open scope still owns both. */
static capi_m_tensor loss_on(const capi_m_tensor* params, capi_m_tensor data, int64_t first, int64_t rows) {
  const capi_scalar three = {.kind = CAPI_SCALAR_INT, .integer = 3};
  capi_m_tensor y = block(data, first, rows, 0, 1);
  check(capi_m_mul_ts(y, &three, &y));
  check(capi_m_sin_t(y, &y));
  check(capi_m_mul_tt(y, block(data, first, rows, 1, 1), &y));

  capi_m_tensor x = block(data, first, rows, 0, 2);
  check(capi_m_linear_ttt(x, params[W1], params[B1], &x));
  check(capi_m_tanh_t(x, &x));
  check(capi_m_linear_ttt(x, params[W2], params[B2], &x));
  check(capi_m_mse_loss_tt(x, y, &x));
  return x;
}

static double number(capi_m_tensor tensor) {
  capi_scalar value;
  check(capi_m_tensor_item(tensor, &value));
  return value.real;
}

int main(void) {
  int64_t program;
  check(capi_m_scope_enter(&program));
  check(capi_manual_seed(0));
  capi_m_tensor data = random_tensor((int64_t[]){SAMPLES, 2}, 2, 1, false);
  capi_m_tensor params[PARAMS];
  params[W1] = random_tensor((int64_t[]){HIDDEN, 2}, 2, 2, true);
  params[B1] = random_tensor((int64_t[]){HIDDEN}, 1, 1, true);
  params[W2] = random_tensor((int64_t[]){1, HIDDEN}, 2, 0.2, true);
  params[B2] = random_tensor((int64_t[]){1}, 1, 0.2, true);
  capi_m_optimizer optimizer;
  check(capi_m_optimizer_new_adamw(params, PARAMS, 0.05, 0.9, 0.999, 1e-8, 0.01, false, &optimizer));

  for (int64_t step = 0; step < STEPS; ++step) {
    int64_t scope;
    check(capi_m_scope_enter(&scope));
    capi_m_tensor loss = loss_on(params, data, step * BATCH % SAMPLES, BATCH);
    printf("step %d: loss %.7f\n", (int)step, number(loss));
    check(capi_m_optimizer_zero_grad(optimizer, true));
    check(capi_m_tensor_backward(loss, NULL, NULL, false));
    check(capi_m_grad_clip_norm(params, PARAMS, 1, 2, true, NULL));
    check(capi_m_optimizer_set_lr(optimizer, NULL, 0.05 * (1 - (double)step / STEPS)));
    check(capi_m_optimizer_step(optimizer));
    check(capi_m_scope_leave(scope));
  }

  int64_t no_grad;
  check(capi_mode_enter_no_grad(&no_grad));
  printf("all data: loss %.7f\n", number(loss_on(params, data, 0, SAMPLES)));
  check(capi_mode_leave(no_grad));
  check(capi_m_scope_leave(program));
  return EXIT_SUCCESS;
}
