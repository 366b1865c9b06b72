#include <c10/core/CPUAllocator.h>
#include <c10/util/ThreadLocalDebugInfo.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <fstream>
#include <string_view>
#include <thread>

#include "process/host/guest.h"

namespace {

constexpr int64_t kBytes = 4 * kLarge;

#ifdef __SANITIZE_ADDRESS__
constexpr bool kSanitized = true;
#else
constexpr bool kSanitized = false;
#endif

struct Stats {
  static int64_t figure(std::string_view name) {
    char** names = nullptr;
    int64_t* values = nullptr;
    int64_t count = 0;
    REQUIRE(!CAPI(memory_cache_stats)(&names, &count, &values, nullptr));
    const int64_t place = std::find(names, names + count, name) - names;
    REQUIRE(place < count);
    const int64_t value = values[place];
    CAPI(free)(static_cast<void*>(names));
    CAPI(free)(values);
    return value;
  }

  int64_t used = figure("used_bytes");
  int64_t cached = figure("cached_bytes");
  int64_t hits = figure("hits");
  int64_t misses = figure("misses");
};

bool enabled() {
  bool answer = false;
  REQUIRE(!CAPI(memory_cache_enabled)(&answer));
  return answer;
}

void load_with_cache() {
  load();
  REQUIRE(!CAPI(memory_cache_set_enabled)(true));
}

template <bool ByVariable>
void start() {
  ByVariable ? setenv("CAPI_MEMORY_CACHE", "0", 1) : unsetenv("CAPI_MEMORY_CACHE");
  load();
  const bool expected = !ByVariable && !kSanitized;
  ones(kLarge);
  REQUIRE(enabled() == expected && Stats().used == (expected ? kBytes : 0));
}

TEST(MemoryCache, ItIsOnButForItsVariableOrASanitizer) {
  EXPECT_CLEAN_EXIT(start<false>, "^$");
  EXPECT_CLEAN_EXIT(start<true>, "^$");
}

void reuse_and_switch() {
  load_with_cache();
  CAPI(m_release)(ones(kLarge));
  REQUIRE(Stats().cached == kBytes && Stats().misses == 1);
  capi_m_tensor from_cache = ones(kLarge);
  int64_t live = 0;
  REQUIRE(!CAPI(memory_live_bytes)(nullptr, &live) && live == kBytes && Stats().hits == 1);

  REQUIRE(!CAPI(memory_cache_set_enabled)(false) && !enabled());
  capi_m_tensor from_malloc = ones(kLarge);
  REQUIRE(Stats().used == kBytes && sum_of(from_cache) == kLarge);
  CAPI(m_release)(from_cache);
  REQUIRE(Stats().used + Stats().cached == 0);
  REQUIRE(!CAPI(memory_cache_set_enabled)(true));
  CAPI(m_release)(from_malloc);
  REQUIRE(!CAPI(memory_live_bytes)(nullptr, &live) && live == 0);

  int64_t limit = 0;
  REQUIRE(!CAPI(memory_cache_set_limit)(kBytes) && !CAPI(memory_cache_limit)(&limit) && limit == kBytes);
  CAPI(m_release)(ones(4 * kLarge));
  REQUIRE(Stats().cached == kBytes && !CAPI(memory_cache_trim)() && Stats().cached == 0);
  REQUIRE(kind_of(CAPI(memory_cache_set_limit)(-1)) == CAPI_ERROR_INVALID_ARGUMENT);
}

TEST(MemoryCache, BlocksAreReusedAndMayOutliveASwitch) { EXPECT_CLEAN_EXIT(reuse_and_switch, "^$"); }

struct Profiler : c10::MemoryReportingInfoBase {
  void reportMemoryUsage(void* /*block*/, int64_t change, size_t /*total*/, size_t /*reserved*/,
                         c10::Device /*device*/) override {
    changes.push_back(change);
  }
  bool memoryProfilingEnabled() const override { return true; }

  std::vector<int64_t> changes;
};

void profile() {
  load_with_cache();
  const auto profiler = std::make_shared<Profiler>();
  const c10::DebugInfoGuard profiling(c10::DebugInfoKind::PROFILER_STATE, profiler);
  for (int i = 0; i < 2; ++i)
    REQUIRE(reinterpret_cast<uintptr_t>(c10::GetCPUAllocator()->allocate(kBytes + 1).get()) % 64 == 0);
  REQUIRE((profiler->changes == std::vector{kBytes + 1, -kBytes - 1, kBytes + 1, -kBytes - 1}));
}

TEST(MemoryCache, TheProfilerSeesEachBlock) { EXPECT_CLEAN_EXIT(profile, "^$"); }

void leave_address_space(int64_t bytes) {
  rlimit limit{0, RLIM_INFINITY};
  std::ifstream("/proc/self/statm") >> limit.rlim_cur;
  limit.rlim_cur = (limit.rlim_cur * sysconf(_SC_PAGESIZE)) + bytes;
  REQUIRE(setrlimit(RLIMIT_AS, &limit) == 0);
}

// Neither OpenMP nor the host asks the cache for memory when they find none.
void start_threads_under_a_limit() {
  load_with_cache();
  REQUIRE(!CAPI(threads_set_count)(8));
  leave_address_space(600'000'000);
  const int64_t floats = 570'000'000 / 4;
  REQUIRE(!CAPI(m_empty_l)(&floats, 1, nullptr));
  REQUIRE(sum_of(ones(kLarge)) == kLarge);
}

TEST(MemoryCache, UnderALimitOnAddressSpaceItLeavesRoomForOthers) {
  if (kSanitized) GTEST_SKIP() << "a sanitizer's address space cannot be limited";
  EXPECT_CLEAN_EXIT(start_threads_under_a_limit, "^$");
}

void run_short() {
  load_with_cache();
  REQUIRE(!CAPI(threads_set_count)(1));
  CAPI(m_release)(ones(50 * kLarge));
  leave_address_space(4 * kBytes);
  // Tensors that are too small for the cache need the room that it holds.
  for (int i = 0; i < 2000; ++i) ones(kLarge / 64);
  REQUIRE(Stats().cached == 0);
}

void collect_after_running_out() {
  load_with_cache();
  capi_m_tensor garbage = ones(kLarge);
  const int64_t too_many = int64_t{1} << 50;
  REQUIRE(kind_of(CAPI(m_empty_l)(&too_many, 1, nullptr)) == CAPI_ERROR_OUT_OF_MEMORY);
  CAPI(m_release)(garbage);
  REQUIRE(Stats().cached == 0);
  CAPI(m_release)(ones(kLarge));
  REQUIRE(Stats().cached == kBytes);
}

TEST(MemoryCache, WhatIsCollectedAfterRunningOutGoesBackToTheSystem) {
  EXPECT_CLEAN_EXIT(collect_after_running_out, "");
}

void turn_to_small_tensors() {
  load_with_cache();
  CAPI(m_release)(ones(25 * kLarge));
  for (int i = 0; i < 20 * 64; ++i) ones(kLarge / 64);
  REQUIRE(Stats().cached > 0 && Stats().cached <= 10 * kBytes);
}

TEST(MemoryCache, ItMakesRoomForTensorsThatAreTooSmallForIt) { EXPECT_CLEAN_EXIT(turn_to_small_tensors, "^$"); }

void reuse_small_blocks() {
  load_with_cache();
  for (const bool at_first : {true, false}) {
    for (size_t bytes = 1; bytes < 1100; ++bytes) {
      REQUIRE(!CAPI(memory_cache_set_enabled)(at_first));
      c10::DataPtr block = c10::GetCPUAllocator()->allocate(bytes);
      REQUIRE(!CAPI(memory_cache_set_enabled)(true));
      block.clear();
      // The largest that might be given the same block.
      const size_t more = ((bytes + 15) / 64 * 64) + 48;
      block = c10::GetCPUAllocator()->allocate(more);
      std::memset(block.get(), 1, more);
      int64_t live = 0;
      REQUIRE(reinterpret_cast<uintptr_t>(block.get()) % 64 == 0 && !CAPI(memory_live_bytes)(nullptr, &live));
      REQUIRE(live == static_cast<int64_t>(more));
    }
  }
}

TEST(MemoryCache, ASmallBlockServesOnlyWhatFitsInIt) { EXPECT_CLEAN_EXIT(reuse_small_blocks, "^$"); }

TEST(MemoryCache, ItGivesItsMemoryBackBeforeAnAllocationFails) {
  if (kSanitized) GTEST_SKIP() << "a sanitizer's address space cannot be limited";
  EXPECT_CLEAN_EXIT(run_short, "^$");
}

void fork_while_it_is_busy() {
  load_with_cache();
  std::atomic<bool> done{false};
  std::thread busy([&] {
    while (!done) c10::GetCPUAllocator()->allocate(kBytes);
  });
  for (int i = 0; i < 50; ++i) {
    const pid_t child = fork();
    if (child == 0) _exit((alarm(30), c10::GetCPUAllocator()->allocate(kBytes).get() != nullptr) ? 0 : 1);
    int status = -1;
    REQUIRE(waitpid(child, &status, 0) == child && status == 0);
  }
  done = true;
  busy.join();
}

TEST(MemoryCache, AChildCanUseItWhateverAnotherThreadWasDoing) {
  if (kSanitized) GTEST_SKIP() << "a sanitizer's own malloc does not survive such a fork";
  EXPECT_CLEAN_EXIT(fork_while_it_is_busy, "^$");
}

}  // namespace
