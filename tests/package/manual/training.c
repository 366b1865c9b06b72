#define _POSIX_C_SOURCE 200112L
#include <arpa/inet.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#include "package/manual/support.h"

/* The custom function's passes. */
#include "autograd_2.inc"

static bool near(double a, double b) { return fabs(a - b) < 1e-4; }

static void modes(void) {
  capi_m_tensor x = filled(1, false), weight = filled(3, true), y = NULL;
#include "autograd_1.inc"
  bool recorded = true, enabled = false;
  OK(capi_m_tensor_requires_grad(y, &recorded));
  OK(capi_mode_grad_enabled(&enabled));
  EXPECT(!recorded && enabled);
}

static void custom_function(void) {
  capi_m_tensor x = filled(1, true), *outputs = NULL;
  int64_t outputs_count = 0;
#include "autograd_3.inc"
  EXPECT(outputs_count == 1);
  if (outputs != NULL) OK(capi_m_tensor_backward(outputs[0], filled(2, false), NULL, false));
  EXPECT(near(total(grad_of(x)), 4 * 2 * exp(1)));
  capi_free((void*)outputs);
}

/* Four ones, whose sum is the loss, under SGD with a rate of 0.1. */
static const int64_t count = 1;
static capi_m_tensor params[1], loss;
static capi_m_optimizer optimizer;

static void start_training(void) {
  params[0] = filled(1, true);
  OK(capi_m_optimizer_new_sgd(params, count, 0.1, 0, 0, 0, false, &optimizer));
  OK(capi_m_sum_t(params[0], &loss));
}

static void clipped_step(void) {
  start_training();
#include "training_1.inc"
  EXPECT(near(total(params[0]), 4 * (1 - 0.1 * 0.5)));
}

static void scaled_step(void) {
  capi_m_grad_scaler scaler = NULL;
  capi_m_tensor scaled = NULL;
  bool stepped = false;
  start_training();
  OK(capi_m_grad_scaler_new(1024, 2, 0.5, 100, &scaler));
#include "training_2.inc"
  EXPECT(stepped && near(total(params[0]), 4 * (1 - 0.1)));
}

static void compute_gradients(void) {
  OK(capi_m_optimizer_zero_grad(optimizer, true));
  OK(capi_m_sum_t(params[0], &loss));
  OK(capi_m_tensor_backward(loss, NULL, NULL, false));
}

/* Gives a socket that keeps the port from other programs. */
static int be_the_only_rank(void) {
  struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  const int holder = socket(AF_INET, SOCK_STREAM, 0);
  EXPECT(setsockopt(holder, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) == 0 &&
         bind(holder, (struct sockaddr*)&address, size) == 0 &&
         getsockname(holder, (struct sockaddr*)&address, &size) == 0);
  char port[8];
  snprintf(port, sizeof port, "%d", ntohs(address.sin_port));
  setenv("MASTER_ADDR", "127.0.0.1", 1);
  setenv("MASTER_PORT", port, 1);
  setenv("RANK", "0", 1);
  setenv("WORLD_SIZE", "1", 1);
  return holder;
}

static void data_parallel(void) {
  const int steps = 3;
  const int holder = be_the_only_rank();
  start_training();
#include "distributed_1.inc"
  EXPECT(near(total(params[0]), 4 * (1 - 0.1 * steps)));
  OK(capi_m_process_group_close(group));
  close(holder);
}

void run_training(void) {
  modes();
  custom_function();
  clipped_step();
  scaled_step();
  data_parallel();
}
