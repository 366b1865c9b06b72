/* The least that a test in C needs. */
#ifndef CAPI_TESTS_CHECK_H
#define CAPI_TESTS_CHECK_H

#include <stdio.h>

static int checks_passed;
static int checks_failed;

static inline int check_that(int holds, const char* text, const char* file, int line) {
  if (holds) {
    ++checks_passed;
  } else {
    ++checks_failed;
    fprintf(stderr, "%s:%d: failed: %s\n", file, line, text);
  }
  return holds;
}

#define CHECK(condition) check_that((condition) != 0, #condition, __FILE__, __LINE__)

/* The program's exit code. */
static inline int checks_finish(void) {
  printf("%d checks held, %d did not\n", checks_passed, checks_failed);
  return checks_failed > 0 || checks_passed == 0;
}

#endif
