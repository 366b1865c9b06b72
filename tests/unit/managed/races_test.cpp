// Eight threads use and release shared handles while a finalizer thread races them. ThreadSanitizer watches in CI.
#include <atomic>
#include <random>
#include <thread>

#include "support/layers.h"
#include "support/managed.h"

namespace {

struct Counts {
  std::atomic<int64_t> made{0};
  std::atomic<int64_t> deleted{0};
  std::atomic<int64_t> used{0};
  std::atomic<int64_t> stale{0};
};

// Each place's tensors hold that place's number, so a handle that leads to another's object is noticed.
constexpr int64_t kPlaces = 16;
using Places = std::array<std::atomic<capi_m_tensor>, kPlaces>;

struct Buffer {
  int64_t value;
  Counts* counts;
};

capi_m_tensor make(int64_t value, Counts& counts) {
  const capi_options options{CAPI_DTYPE_INT64, 0, {0, 0}, false, false};
  auto* buffer = new Buffer{value, &counts};
  const auto deleter = [](void* context) {
    const std::unique_ptr<Buffer> dead(static_cast<Buffer*>(context));
    dead->value = -1;
    dead->counts->deleted.fetch_add(1, std::memory_order_relaxed);
  };
  capi_m_tensor handle = nullptr;
  EXPECT_OK(capi_m_tensor_from_buffer(&buffer->value, 8, nullptr, 0, nullptr, CAPI_NONE, &options, buffer, deleter,
                                      &handle));
  counts.made.fetch_add(1, std::memory_order_relaxed);
  return handle;
}

bool was_live(capi_error* error, Counts& counts) {
  const int32_t kind = outcome_of(error).kind;
  EXPECT_THAT(kind, testing::AnyOf(0, CAPI_ERROR_INVALID_HANDLE));
  (kind == 0 ? counts.used : counts.stale).fetch_add(1, std::memory_order_relaxed);
  return kind == 0;
}

// The places are read and written relaxed, so that only the library's own ordering can make this free of races.
void work(uint64_t seed, Places& places, Counts& counts) {
  std::mt19937_64 random(seed);
  for (int round = 0; round < 400; ++round) {
    const int64_t scope = enter_scope();
    for (int i = 0; i < 25; ++i) {
      const auto place = static_cast<int64_t>(random() % kPlaces);
      capi_m_tensor handle = places[place].load(std::memory_order_relaxed);
      const capi_m_tensor twice[] = {handle, handle};
      capi_m_tensor result = nullptr;
      int64_t values[2] = {place, place};
      switch (random() % 8) {
        case 0:
        case 1: capi_m_release(places[place].exchange(make(place, counts), std::memory_order_relaxed)); break;
        case 2: capi_m_release(handle); break;
        case 3:
          was_live(random() % 2 == 0 ? capi_m_scope_detach(handle) : capi_m_scope_escape(handle), counts);
          break;
        case 4:
          if (!was_live(capi_m_stack_l(LIST(twice), &result), counts)) break;
          EXPECT_OK(capi_m_tensor_copy_to(result, values, sizeof values));
          break;
        default: was_live(capi_m_tensor_copy_to(handle, values, 8), counts);
      }
      EXPECT_THAT(values, testing::Each(place));
    }
    EXPECT_OK(capi_m_scope_leave(scope));
  }
}

void finalize(const std::stop_token& stop, Places& places) {
  for (uint64_t i = 0; !stop.stop_requested(); ++i) {
    capi_m_release(places[i % kPlaces].load(std::memory_order_relaxed));
    EXPECT_GE(capi_m_live_handles(), 0);
    if (i % 64 == 0) {
      char* report = nullptr;
      EXPECT_OK(capi_m_leak_report(&report));
      capi_free(report);
    }
    std::this_thread::yield();
  }
}

using Races = NoLeaks;

TEST_F(Races, EachUseSeesItsOwnObjectOrAnErrorAndEachObjectGoesOnce) {
  Counts counts;
  Places places;
  for (int64_t place = 0; place < kPlaces; ++place) places[place] = make(place, counts);
  {
    const std::jthread finalizer(finalize, std::ref(places));
    std::vector<std::jthread> workers;
    workers.reserve(8);
    for (uint64_t seed = 0; seed < 8; ++seed) workers.emplace_back(work, seed, std::ref(places), std::ref(counts));
  }
  for (const auto& place : places) capi_m_release(place.load());
  EXPECT_EQ(counts.deleted, counts.made);
  EXPECT_GT(counts.used, 1000);
  EXPECT_GT(counts.stale, 1000);
}

}  // namespace
