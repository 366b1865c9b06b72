#include "unit/thc/support.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/check.h"

THCState* state;
int on_gpu;

typedef struct Kept {
  void* object;
  void (*drop)(void*);
  struct Kept* next;
} Kept;

static Kept* kept;
static const char* current_case = "";
static const char* current_subject = "";

static int failures;
static int blamed;
static char complaint[2048];

static void* keep(void* object, void (*drop)(void*)) {
  Kept* entry = malloc(sizeof *entry);
  *entry = (Kept){object, drop, kept};
  kept = entry;
  return object;
}

void expect_that(int holds, const char* text, const char* file, int line) {
  if (!check_that(holds, text, file, line)) fprintf(stderr, "  in %s %s\n", current_case, current_subject);
}

void about(const char* subject) { current_subject = subject; }

static void on_argument_error(int argument, const char* message, void* unused) {
  (void)unused;
  ++failures;
  blamed = argument;
  snprintf(complaint, sizeof complaint, "%s", message);
}

static void on_error(const char* message, void* unused) { on_argument_error(0, message, unused); }

void watch_failures(void) {
  THSetDefaultErrorHandler(on_error, NULL);
  THSetDefaultArgErrorHandler(on_argument_error, NULL);
}

int was_refused(int argument, const char* fragment) {
  const int count = failures;
  failures = 0;
  if (fragment != NULL && count == 1 && blamed == argument && strstr(complaint, fragment) != NULL) return 1;
  if (count > 0) fprintf(stderr, "%d failures, the last of argument %d: %s\n", count, blamed, complaint);
  return fragment == NULL && count > 0;
}

void run_case(void (*body)(void), const char* name) {
  current_case = name;
  body();
  about("");
  EXPECT(!was_refused(-1, NULL));
  while (kept != NULL) {
    Kept* entry = kept;
    kept = entry->next;
    entry->drop(entry->object);
    free(entry);
  }
}

long count_of(const long* sizes) {
  long count = sizes[0] != 0;
  for (; *sizes != 0; ++sizes) count *= *sizes;
  return count;
}

static void drop_storage(void* made) { THLongStorage_free(made); }

THLongStorage* storage(const long* sizes) {
  long count = 0;
  while (sizes[count] != 0) ++count;
  THLongStorage* made = keep(THLongStorage_newWithSize(count), drop_storage);
  for (long i = 0; i < count; ++i) made->data[i] = sizes[i];
  return made;
}

void* scratch(size_t bytes) { return keep(calloc(bytes, 1), free); }

float* noise(long count) {
  static uint64_t bits = 1;
  float* items = scratch((size_t)count * sizeof(float));
  for (long i = 0; i < count; ++i) {
    bits = bits * 6364136223846793005U + 1442695040888963407U;
    items[i] = (float)(bits >> 40) / (1 << 22) - 2;
  }
  return items;
}

int near(double actual, double expected) {
  if (!isfinite(expected)) return actual == expected || (isnan(actual) && isnan(expected));
  return fabs(actual - expected) <= 2e-5 * (1 + fabs(expected));
}

#define THC_GENERIC_FILE "unit/thc/generic/support_definitions.h"
#include <THC/THCGenerateAllTypes.h>

#define GROUP(name) {#name, test_##name}

static const struct {
  const char* name;
  void (*run)(void);
} groups[] = {GROUP(state),     GROUP(errors),         GROUP(tensors),  GROUP(bridge),  GROUP(results),
              GROUP(pointwise), GROUP(reductions),     GROUP(products), GROUP(solvers), GROUP(arranging),
              GROUP(indexing),  GROUP(scatter_gather), GROUP(random)};

/* Usage: thc_tests cpu|cuda [GROUP], or thc_tests list */
int main(int argc, char** argv) {
  enum { SKIPPED = 77, GROUPS = sizeof groups / sizeof *groups };
  if (argc > 1 && strcmp(argv[1], "list") == 0) {
    for (int i = 0; i < GROUPS; ++i) puts(groups[i].name);
    return 0;
  }
  on_gpu = argc > 1 && strcmp(argv[1], "cuda") == 0;
  state = THCState_alloc();
  if (!capi_thc_set_device(state, &(capi_device){on_gpu ? CAPI_DEVICE_CUDA : CAPI_DEVICE_CPU, -1})) {
    THCState_free(state);
    return on_gpu ? SKIPPED : 1;
  }
  watch_failures();
  THCudaInit(state);

  for (int i = 0; i < GROUPS; ++i) {
    if (argc < 3 || strcmp(argv[2], groups[i].name) == 0) groups[i].run();
  }

  THCudaShutdown(state);
  THCState_free(state);
  return checks_finish();
}
