#include "runtime/cpu_bytes.h"

#include <algorithm>
#include <atomic>
#include <cstdlib>

#include "core/per_thread.h"

namespace capi::runtime {
namespace {

using std::memory_order_relaxed;

// A thread counts this much by itself, since threads that wrote to one counter would slow each other.
constexpr int64_t kMostUnreported = int64_t{64} << 10;

alignas(64) std::atomic<int64_t> reported{0};
std::atomic<int64_t> peak{0};
std::atomic<int64_t> earlier_peak{0};  // before the last reset

struct Tally {
  std::atomic<int64_t> unreported{0};  // only its own thread writes it

  void on_thread_exit() noexcept { reported += unreported.exchange(0); }
};

// Gives the live bytes, as far as this thread knows.
int64_t add(int64_t change) noexcept {
  if (Tally* const tally = PerThread<Tally>::mine()) {
    change += tally->unreported.load(memory_order_relaxed);
    const bool is_small = std::abs(change) <= kMostUnreported;
    tally->unreported.store(is_small ? change : 0, memory_order_relaxed);
    if (is_small) return reported.load(memory_order_relaxed) + change;
  }
  return reported.fetch_add(change, memory_order_relaxed) + change;
}

}  // namespace

int64_t count_allocated(int64_t bytes) noexcept {
  const int64_t now = add(bytes);
  int64_t most = peak.load(memory_order_relaxed);
  while (most < now && !peak.compare_exchange_weak(most, now, memory_order_relaxed)) {
  }
  most = std::max({most, now, earlier_peak.load(memory_order_relaxed)});
  return most + (most / 10) - now;
}

void count_freed(int64_t bytes) noexcept { add(-bytes); }

int64_t cpu_live_bytes() noexcept {
  int64_t live = reported.load(memory_order_relaxed);
  PerThread<Tally>::for_each([&](const Tally& tally) { live += tally.unreported.load(memory_order_relaxed); });
  return live;
}

int64_t cpu_live_bytes_roughly() noexcept {
  const Tally* const tally = PerThread<Tally>::mine_if_any();
  return reported.load(memory_order_relaxed) +
         (tally != nullptr ? tally->unreported.load(memory_order_relaxed) : 0);
}

int64_t cpu_peak_bytes() noexcept { return std::max(peak.load(memory_order_relaxed), cpu_live_bytes()); }

void reset_cpu_peak() noexcept {
  earlier_peak = std::max(earlier_peak.load(), peak.exchange(cpu_live_bytes(), memory_order_relaxed));
}

}  // namespace capi::runtime
