/* Usage: rank SCENARIO BACKEND TIMEOUT */
#define _POSIX_C_SOURCE 200112L
#include "process/distributed/rank.h"

#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

capi_m_process_group group;
int64_t rank;
int64_t size = 1;
capi_device device = {CAPI_DEVICE_CPU, -1};

void require_that(bool condition, const char* text, int line) {
  if (condition) return;
  fprintf(stderr, "rank %d, line %d: %s\n", (int)rank, line, text);
  _exit(1);
}

void require_outcome(capi_error* error, int32_t kind, const char* fragment, int line) {
  const char* message = capi_error_message(error);
  require_that(capi_error_kind(error) == kind && strstr(message, fragment) != NULL, error ? message : "no error",
               line);
  capi_error_release(error);
}

capi_m_tensor vector_of(const double* items, int64_t count) {
  const capi_options options = {.dtype = CAPI_DTYPE_FLOAT64, .device = device};
  capi_m_tensor made = NULL;
  OK(capi_m_tensor_from_data(items, count * (int64_t)sizeof(double), &count, 1, &options, &made));
  return made;
}

capi_m_tensor as_dtype(capi_m_tensor tensor, int32_t dtype) {
  OK(capi_m_tensor_to_s(tensor, dtype, &tensor));
  return tensor;
}

bool holds(capi_m_tensor tensor, const double* items, int64_t count) {
  double seen[64];
  OK(capi_m_tensor_copy_to(as_dtype(tensor, CAPI_DTYPE_FLOAT64), seen, count * (int64_t)sizeof(double)));
  for (int64_t i = 0; i < count; ++i) {
    if (!(fabs(seen[i] - items[i]) <= 1e-12)) return false;
  }
  return true;
}

/* python_rank.py is the other rank. */
static void beside_python(void) {
  capi_m_tensor sum = VECTOR(1, 2);
  OK(capi_m_process_group_all_reduce(group, sum, CAPI_REDUCE_SUM));
  REQUIRE(HOLDS(sum, 11, 22));
  capi_m_tensor both = VECTOR(0, 0);
  OK(capi_m_process_group_all_gather(group, both, VECTOR(5 + (double)rank)));
  REQUIRE(HOLDS(both, 5, 6));
  OK(capi_m_process_group_broadcast(group, sum, 1 - rank));
  REQUIRE(HOLDS(sum, -1, -2));
  OK(capi_m_process_group_send(group, VECTOR(8), 1 - rank, 3));
  OK(capi_m_process_group_barrier(group));
}

/* The rank that VICTIM names gets the signal SIGNAL in mid-run. Large tensors keep a write to it in progress. */
static void losing_a_peer(void) {
  const int64_t count = 1 << 20;
  const int64_t victim = strtol(getenv("VICTIM"), NULL, 10);
  capi_m_tensor large = NULL;
  capi_error* error = NULL;
  OK(capi_m_zeros_l(&count, 1, &large));
  int step = 0;
  for (; error == NULL; ++step) {
    capi_m_work work = NULL;
    error = capi_m_process_group_all_reduce_async(group, large, CAPI_REDUCE_SUM, &work);
    if (step == 5 && rank == victim) raise((int)strtol(getenv("SIGNAL"), NULL, 10));
    if (error == NULL) error = capi_m_work_wait(work);
    if (error != NULL && work != NULL) FAILS(capi_m_work_wait(work), DISTRIBUTED, "work_wait: ");
  }
  REQUIRE(step >= 5);
  FAILS(error, DISTRIBUTED, "");
  FAILS(capi_m_process_group_send(group, large, victim, 0), DISTRIBUTED, "");
  FAILS(capi_m_process_group_receive(group, large, victim, 0), DISTRIBUTED, "");
  FAILS(capi_m_process_group_barrier(group), DISTRIBUTED, "");
}

/* Stays connected until its standard input ends. */
static void idling(void) {
  puts("joined");
  fflush(stdout);
  while (getchar() != EOF) {
  }
  OK(capi_m_process_group_barrier(group));
}

static void forking(void) {
  const pid_t child = fork();
  if (child == 0) {
    FAILS(capi_m_process_group_barrier(group), UNSUPPORTED, "fork");
    capi_m_release(group);
    _exit(0);
  }
  int status = -1;
  REQUIRE(waitpid(child, &status, 0) == child && status == 0);
  OK(capi_m_process_group_barrier(group));
}

static void rejoining(void) {
  const int64_t port = strtol(getenv("SECOND_PORT"), NULL, 10);
  capi_m_process_group reversed = NULL;
  capi_m_tensor value = VECTOR((double)rank);
  OK(capi_m_process_group_new("gloo", "localhost", port, size - 1 - rank, size, 60, &reversed));
  OK(capi_m_process_group_broadcast(reversed, value, 0));
  REQUIRE(HOLDS(value, (double)size - 1));
  if (rank == size - 1)
    FAILS(capi_m_process_group_new("gloo", "127.0.0.1", port, 0, 1, 60, NULL), DISTRIBUTED, "in use");
  OK(capi_m_process_group_barrier(group));

  OK(capi_m_process_group_close(reversed));
  OK(capi_m_process_group_close(reversed));
  REFUSED(capi_m_process_group_barrier(reversed), "has been closed");
  if (rank == size - 1) OK(capi_m_process_group_new("gloo", "127.0.0.1", port, 0, 1, 60, NULL));

  REFUSED(capi_m_process_group_new("mpi", "127.0.0.1", port, 0, 1, 1, NULL), "'backend'");
  REFUSED(capi_m_process_group_new("gloo", "", port, 0, 1, 1, NULL), "'address'");
  REFUSED(capi_m_process_group_new("gloo", "127.0.0.1", 65536, 0, 1, 1, NULL), "'port'");
  REFUSED(capi_m_process_group_new("gloo", "127.0.0.1", port, 1, 1, 1, NULL), "'rank'");
  REFUSED(capi_m_process_group_new("gloo", "127.0.0.1", port, 0, 0, 1, NULL), "'size'");
  REFUSED(capi_m_process_group_new("gloo", "127.0.0.1", port, 0, 1, NAN, NULL), "'timeout_seconds'");
}

static void meeting_again(void) {
  OK(capi_m_process_group_barrier(group));
  if (rank == 0) sleep(1);
  OK(capi_m_process_group_close(group));
  OK(capi_m_process_group_from_env("gloo", 60, &group));
  capi_m_tensor count = VECTOR(1);
  OK(capi_m_process_group_all_reduce(group, count, CAPI_REDUCE_SUM));
  REQUIRE(HOLDS(count, (double)size));
}

static void exiting(void) {
  for (int i = 0; i < 200; ++i) {
    capi_error_release(capi_m_process_group_all_reduce_async(group, VECTOR(1), CAPI_REDUCE_SUM, NULL));
  }
  exit(0);
}

static const struct {
  const char* name;
  void (*run)(void);
} scenarios[] = {{"collectives", collectives},
                 {"training", training},
                 {"beside_python", beside_python},
                 {"losing_a_peer", losing_a_peer},
                 {"idling", idling},
                 {"forking", forking},
                 {"rejoining", rejoining},
                 {"meeting_again", meeting_again},
                 {"exiting", exiting}};

int main(int argc, char** argv) {
  enum { NOT_JOINED = 3 };
  REQUIRE(argc == 4);
  int64_t scope = 0;
  OK(capi_m_scope_enter(&scope));
  if (strcmp(argv[2], "none-on-gpu") == 0) {
    device.type = CAPI_DEVICE_CUDA;
  } else if (strcmp(argv[2], "none") != 0) {
    capi_error* error = capi_m_process_group_from_env(argv[2], strtod(argv[3], NULL), &group);
    if (error != NULL) {
      printf("%d %s\n", (int)capi_error_kind(error), capi_error_message(error));
      capi_error_release(error);
      return NOT_JOINED;
    }
    OK(capi_m_process_group_rank(group, &rank));
    OK(capi_m_process_group_size(group, &size));
    OK(capi_m_process_group_device(group, &device));
  }
  size_t chosen = 0;
  for (; strcmp(scenarios[chosen].name, argv[1]) != 0; ++chosen)
    REQUIRE(chosen + 1 < sizeof scenarios / sizeof *scenarios);
  scenarios[chosen].run();
  OK(capi_m_scope_leave(scope));
  REQUIRE(capi_m_live_handles() == 0);
  return 0;
}
