#include "runtime/memory/cpu_bytes.h"

#include <algorithm>
#include <atomic>
#include <cstdlib>

#include "process/per_thread.h"

namespace capi::runtime {
namespace {

using std::memory_order_relaxed;

// A thread counts this much by itself, since threads that wrote to one counter would slow each other.
constexpr int64_t kMostUnreported = int64_t{64} << 10;

alignas(64) std::atomic<int64_t> reported{0};
std::atomic<int64_t> peak{0};
std::atomic<int64_t> earlier_peak{0};  // before the last reset

struct Tally {
  std::atomic<int64_t> total{0};          // only its own thread writes it
  std::atomic<int64_t> reported_part{0};  // any thread may report

  [[nodiscard]] int64_t unreported() const noexcept {
    return total.load(memory_order_relaxed) - reported_part.load(memory_order_relaxed);
  }

  void report() noexcept {
    if (unreported() == 0) return;
    const int64_t now = total.load(memory_order_relaxed);
    reported.fetch_add(now - reported_part.exchange(now, memory_order_relaxed), memory_order_relaxed);
  }

  void on_thread_exit() noexcept { report(); }
};

// Gives the live bytes, as far as this thread knows.
int64_t add(int64_t change) noexcept {
  Tally* const tally = PerThread<Tally>::mine();
  if (tally == nullptr) return reported.fetch_add(change, memory_order_relaxed) + change;
  tally->total.store(tally->total.load(memory_order_relaxed) + change, memory_order_relaxed);
  if (std::abs(tally->unreported()) > kMostUnreported) tally->report();
  return reported.load(memory_order_relaxed) + tally->unreported();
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
  PerThread<Tally>::for_each([](Tally& tally) { tally.report(); });
  return reported.load(memory_order_relaxed);
}

int64_t cpu_live_bytes_roughly() noexcept {
  const Tally* const tally = PerThread<Tally>::mine_if_any();
  return reported.load(memory_order_relaxed) + (tally != nullptr ? tally->unreported() : 0);
}

int64_t cpu_peak_bytes() noexcept { return std::max(peak.load(memory_order_relaxed), cpu_live_bytes()); }

void reset_cpu_peak() noexcept {
  earlier_peak = std::max(earlier_peak.load(), peak.exchange(cpu_live_bytes(), memory_order_relaxed));
}

}  // namespace capi::runtime
