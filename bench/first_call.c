/* Usage: first_call LIBRARY [FUNCTION]
 *
 * Prints the seconds that it takes to load a library, and then to make a tensor with its function. */
#define _POSIX_C_SOURCE 199309L
#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

int main(int argc, char** argv) {
  const double start = now();
  void* library = argc > 1 ? dlopen(argv[1], RTLD_LAZY) : NULL;
  if (library == NULL) return 1;
  if (argc > 2) {
    void* (*make)(const int64_t*, int64_t, void**) = NULL;
    void* const address = dlsym(library, argv[2]);
    memcpy((void*)&make, (const void*)&address, sizeof address);
    if (make == NULL || make((const int64_t[]){2, 2}, 2, NULL) != NULL) return 1;
  }
  printf("%f\n", now() - start);
  return 0;
}
