// Replaces this program's malloc with one that can be made to fail, on the calling thread.
#pragma once

#include <cstddef>
#include <cstdint>

struct MallocPlan {
  int64_t successes_left = INT64_MAX;  // then one allocation fails
  bool keep_failing = false;           // or all of them do
  size_t smallest = 0;                 // smaller ones are left alone
  int64_t failures = 0;
};

MallocPlan& malloc_plan();

// The blocks that this thread has allocated, less those that it has freed.
int64_t outstanding_blocks();
