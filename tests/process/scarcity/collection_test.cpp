#include <unistd.h>

#include <fstream>
#include <thread>

#include "support/layers.h"

namespace {

int64_t resident_bytes() {
  int64_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  return pages * sysconf(_SC_PAGESIZE);
}

// Makes tensors too small for the cache until a collection is due, and collects all but the last. Then the next
// thread does, while this one lives on.
void make_garbage(int threads, int64_t* resident_at_the_end) {
  std::vector<capi_m_tensor> garbage;
  const int64_t size = 1 << 14;
  for (int round = 0; round < 3; ++round) {
    for (bool due = false; !due; capi_memory_collection_due(&due)) {
      ASSERT_OK(capi_m_ones_l(&size, 1, &garbage.emplace_back()));
    }
    capi_m_release_array(garbage.data(), std::ssize(garbage) - 1);
    garbage = {garbage.back()};
    ASSERT_OK(capi_memory_collected());
  }
  *resident_at_the_end = resident_bytes();
  if (threads > 1) std::thread(make_garbage, threads - 1, resident_at_the_end).join();
  capi_m_release(garbage.back());
}

// A green thread moves between OS threads, and malloc keeps a heap for each.
TEST(Collection, WhatItFreedDoesNotStayWithTheThreadThatMadeIt) {
  const int64_t budget = 64 << 20;
  const int64_t before = resident_bytes();
  int64_t after = 0;
  ASSERT_OK(capi_memory_set_budget(nullptr, &budget));
  make_garbage(4, &after);
  ASSERT_OK(capi_memory_set_budget(nullptr, nullptr));
  EXPECT_LT(after - before, budget);
}

}  // namespace
