/* Each operation beside its definition, for any number of ranks up to 4. */
#include "process/distributed/rank.h"

static bool blocking;

#define DO(name, ...)                                                                \
  do {                                                                               \
    capi_m_work work = NULL;                                                         \
    OK(blocking ? capi_m_process_group_##name(__VA_ARGS__)                           \
                : capi_m_process_group_##name##_async(__VA_ARGS__, &work));          \
    for (int again = 0; !blocking && again < 2; ++again) OK(capi_m_work_wait(work)); \
  } while (0)

/* Of 2, 3 and so on, one number for each rank. */
static double reduced(int32_t op) {
  double sum = 0;
  double product = 1;
  for (int other = 0; other < size; ++other) {
    sum += other + 2;
    product *= other + 2;
  }
  if (op == CAPI_REDUCE_MIN || op == CAPI_REDUCE_MAX) return op == CAPI_REDUCE_MIN ? 2 : (double)size + 1;
  return op == CAPI_REDUCE_SUM ? sum : op == CAPI_REDUCE_PRODUCT ? product : sum / (double)size;
}

static void reductions(void) {
  const double own = (double)rank + 2;
  const int32_t dtypes[] = {CAPI_DTYPE_FLOAT64, CAPI_DTYPE_FLOAT32, CAPI_DTYPE_FLOAT16, CAPI_DTYPE_BFLOAT16,
                            CAPI_DTYPE_INT64,   CAPI_DTYPE_INT32,   CAPI_DTYPE_INT8,    CAPI_DTYPE_UINT8};
  for (int32_t op = CAPI_REDUCE_SUM; op <= CAPI_REDUCE_AVERAGE; ++op) {
    for (int i = 0; i < (op == CAPI_REDUCE_AVERAGE ? 4 : 8); ++i) {
      capi_m_tensor tensor = as_dtype(VECTOR(own, 0), dtypes[i]);
      DO(all_reduce, group, tensor, op);
      REQUIRE(HOLDS(tensor, reduced(op), 0));
    }

    /* Each part of an input holds the number of the rank that gives it, and the rank that gets it. */
    double parts[8];
    for (int64_t part = 0; part < size; ++part) {
      parts[2 * part] = own;
      parts[2 * part + 1] = (double)part;
    }
    capi_m_tensor output = VECTOR(-1, -1);
    DO(reduce_scatter, group, output, vector_of(parts, 2 * size), op);
    double repeated = (double)rank;
    for (int64_t other = 1; other < size; ++other) {
      repeated = op == CAPI_REDUCE_SUM       ? repeated + (double)rank
                 : op == CAPI_REDUCE_PRODUCT ? repeated * (double)rank
                                             : repeated;
    }
    REQUIRE(HOLDS(output, reduced(op), repeated));
  }

  capi_m_tensor complex = NULL;
  OK(capi_m_complex_tt(VECTOR(own), VECTOR(-own), &complex));
  DO(all_reduce, group, complex, CAPI_REDUCE_AVERAGE);
  OK(capi_m_view_as_real_t(complex, &complex));
  REQUIRE(HOLDS(complex, reduced(CAPI_REDUCE_AVERAGE), -reduced(CAPI_REDUCE_AVERAGE)));
}

static void movements(void) {
  for (int64_t root = 0; root < size; ++root) {
    capi_m_tensor tensor = as_dtype(VECTOR((double)rank, 7), CAPI_DTYPE_INT16);
    DO(broadcast, group, tensor, root);
    REQUIRE(HOLDS(tensor, (double)root, 7));
  }

  const double expected[] = {0, 10, 1, 11, 2, 12, 3, 13};
  capi_m_tensor all = vector_of((const double[8]){0}, 2 * size);
  DO(all_gather, group, all, VECTOR((double)rank, 10 + (double)rank));
  REQUIRE(holds(all, expected, 2 * size));

  capi_m_tensor passed = VECTOR(100);
  if (rank > 0) DO(receive, group, passed, rank - 1, 0);
  REQUIRE(HOLDS(passed, 100 + (double)rank));
  if (rank + 1 < size) DO(send, group, VECTOR(101 + (double)rank), rank + 1, 0);
  DO(barrier, group);

  capi_m_tensor nothing = vector_of(NULL, 0);
  DO(all_reduce, group, nothing, CAPI_REDUCE_SUM);
  DO(broadcast, group, nothing, 0);
  DO(all_gather, group, nothing, nothing);
  DO(reduce_scatter, group, nothing, nothing, CAPI_REDUCE_SUM);
}

/* Each rank sends twice to the next, and receives twice from the one before. */
static void a_ring_turns_in_one_call(void) {
  const int64_t next[] = {(rank + 1) % size, (rank + 1) % size};
  const int64_t before[] = {(rank + size - 1) % size, (rank + size - 1) % size};
  const capi_m_tensor sends[] = {VECTOR((double)rank), VECTOR(10, (double)rank)};
  const capi_m_tensor receives[] = {VECTOR(-1), VECTOR(-1, -1)};
  DO(send_receive, group, NULL, 0, NULL, 0, NULL, 0, NULL, 0, 0);
  REFUSED(capi_m_process_group_send_receive(group, sends, 2, next, 1, NULL, 0, NULL, 0, 0), "1 ranks for 2");
  if (size == 1) return;
  REFUSED(capi_m_process_group_send_receive(group, sends, 1, next, 1, sends, 1, before, 1, 0), "also uses");
  DO(send_receive, group, sends, 2, next, 2, receives, 2, before, 2, 0);
  REQUIRE(HOLDS(receives[0], (double)before[0]) && HOLDS(receives[1], 10, (double)before[0]));
}

static void a_view_is_exchanged_in_logical_order_and_its_gaps_are_left_alone(void) {
  capi_m_tensor base = VECTOR(1, -1, 2, -2);
  capi_m_tensor column = NULL;
  OK(capi_m_tensor_view_l(base, (int64_t[]){2, 2}, 2, &column));
  OK(capi_m_select_tll(column, 1, 0, &column));
  DO(all_reduce, group, column, CAPI_REDUCE_SUM);
  REQUIRE(HOLDS(base, (double)size, -1, 2 * (double)size, -2));

  capi_m_tensor expanded = NULL;
  OK(capi_m_tensor_expand_l(VECTOR(4), (int64_t[]){2}, 1, &expanded));
  DO(broadcast, group, rank == 0 ? expanded : column, 0);
  REQUIRE(rank == 0 || HOLDS(base, 4, -1, 4, -2));
  REFUSED(capi_m_process_group_all_reduce(group, expanded, CAPI_REDUCE_SUM), "is expanded");
}

static void autograd_notices_a_write_to_what_it_saved(void) {
  capi_m_tensor leaf = VECTOR(1);
  capi_m_tensor square = NULL;
  OK(capi_m_tensor_set_requires_grad(leaf, true));
  OK(capi_m_mul_tt(leaf, leaf, &square));
  DO(all_reduce, group, leaf, CAPI_REDUCE_SUM);
  FAILS(capi_m_tensor_backward(square, NULL, NULL, false), RUNTIME, "inplace operation");
}

static void a_wait_may_come_in_another_mode_than_the_start(void) {
  int64_t mode = 0;
  capi_m_work work = NULL;
  OK(capi_mode_enter_inference(true, &mode));
  capi_m_tensor tensor = VECTOR((double)rank + 2);
  OK(capi_m_process_group_all_reduce_async(group, tensor, CAPI_REDUCE_AVERAGE, &work));
  OK(capi_mode_leave(mode));
  OK(capi_m_work_wait(work));
  REQUIRE(HOLDS(tensor, reduced(CAPI_REDUCE_AVERAGE)));
  REFUSED(capi_m_process_group_all_reduce(group, tensor, CAPI_REDUCE_SUM), "inference mode");
}

/* The sends are dropped, with their tensors, before the peer asks for them in the other order. */
static void tags_match_transfers_that_nobody_waits_for(void) {
  for (int tag = 1; rank == 0 && tag <= 2; ++tag) {
    capi_m_tensor tensor = VECTOR(tag);
    OK(capi_m_process_group_send_async(group, tensor, 1, tag, NULL));
    capi_m_release(tensor);
  }
  OK(capi_m_process_group_barrier(group));
  for (int tag = 2; rank == 1 && tag >= 1; --tag) {
    capi_m_tensor tensor = VECTOR(0);
    OK(capi_m_process_group_receive(group, tensor, 0, tag));
    REQUIRE(HOLDS(tensor, tag));
  }
}

static void mistakes_are_refused_and_the_group_goes_on(void) {
  capi_m_tensor tensor = VECTOR(1, 2);
  capi_m_tensor sparse = NULL;
  OK(capi_m_tensor_to_sparse(tensor, &sparse));
  REFUSED(capi_m_process_group_all_reduce(group, sparse, CAPI_REDUCE_SUM), "not a plain strided tensor");
  REFUSED(capi_m_process_group_all_reduce(group, as_dtype(tensor, CAPI_DTYPE_BOOL), CAPI_REDUCE_SUM),
          "cannot reduce");
  REFUSED(capi_m_process_group_all_reduce(group, as_dtype(tensor, CAPI_DTYPE_INT32), CAPI_REDUCE_AVERAGE),
          "no meaning");
  REFUSED(capi_m_process_group_all_reduce(group, as_dtype(tensor, CAPI_DTYPE_COMPLEX64), CAPI_REDUCE_MAX),
          "no meaning");
  REFUSED(capi_m_process_group_broadcast(group, tensor, size), "'root'");
  REFUSED(capi_m_process_group_broadcast_params(group, NULL, 0, size), "'root'");
  REFUSED(capi_m_process_group_all_gather(group, VECTOR(0), tensor), "'output' has 1 elements");
  REFUSED(capi_m_process_group_reduce_scatter(group, tensor, VECTOR(0), CAPI_REDUCE_SUM), "'input' has 1 elements");
  REFUSED(capi_m_process_group_send(group, tensor, rank, 0), "itself");
  REFUSED(capi_m_process_group_receive(group, tensor, -1, 0), "'peer'");
  if (size > 1) {
    REFUSED(capi_m_process_group_send(group, tensor, (rank + 1) % size, -1), "'tag'");
    capi_m_tensor uneven = rank == 0 ? tensor : VECTOR(1);
    REFUSED(capi_m_process_group_broadcast_params(group, &uneven, 1, 0), "not the same on all ranks");
    REFUSED(capi_m_process_group_average_grads(group, &uneven, 1, NULL), "not the same on all ranks");
  }
  OK(capi_m_process_group_barrier(group));
}

void collectives(void) {
  for (int turn = 0; turn < 2; ++turn) {
    blocking = turn == 0;
    reductions();
    movements();
    a_ring_turns_in_one_call();
    a_view_is_exchanged_in_logical_order_and_its_gaps_are_left_alone();
    autograd_notices_a_write_to_what_it_saved();
  }
  a_wait_may_come_in_another_mode_than_the_start();
  if (size > 1 && device.type == CAPI_DEVICE_CPU) tags_match_transfers_that_nobody_waits_for();
  mistakes_are_refused_and_the_group_goes_on();
}
