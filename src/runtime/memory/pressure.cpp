// Tells a host when to collect its garbage, which it cannot know from the size of its own handles.
#include "declared/memory/pressure.h"

#include <malloc.h>

#include <array>
#include <atomic>
#include <mutex>

#include "declared/memory/memory.h"
#include "process/cuda_presence.h"
#include "runtime/base/devices.h"
#include "runtime/base/refusals.h"
#include "runtime/memory/cpu_bytes.h"

namespace capi::runtime {
namespace {

using std::memory_order_relaxed;

constexpr int64_t kNoBudget = INT64_MAX;
constexpr int64_t kFirstCpuBudget = int64_t{256} << 20;

// Threads race on `needed` only to store nearly the same figure, which is harmless.
struct Watch {
  at::DeviceType type = at::kCPU;
  at::DeviceIndex index = -1;
  std::atomic<int64_t> budget{0};
  std::atomic<int64_t> needed{0};  // the least that has been live since the last collection
  std::atomic<bool> was_due{false};

  [[nodiscard]] int64_t live() const {
    if (type == at::kCPU) return cpu_live_bytes_roughly();
    // A GPU's budget may be set before anything is known of the GPUs.
    if (type == at::kCUDA && (!gpus_have_started() || index >= gpu_count())) return 0;
    return memory_live_bytes(at::Device(type, index));
  }

  // Asking for growth by a half keeps the number of collections logarithmic while the live data grows. A factor
  // below 2 also lets the figure sink back under a host whose finalizers lag one collection behind.
  bool due() {
    const int64_t limit = budget.load(memory_order_relaxed);
    if (limit == kNoBudget) return false;
    const int64_t now = live();
    const int64_t least = needed.load(memory_order_relaxed);
    if (now < least) needed.store(now, memory_order_relaxed);
    const bool is_due = now > limit && now - least > least / 2;
    if (is_due) was_due.store(true, memory_order_relaxed);
    return is_due;
  }
};

// Only added to, so the poll needs no lock. The first is the CPU's.
constinit std::array<Watch, 256> watches{Watch{.budget = kFirstCpuBudget}};
std::atomic<size_t> watch_count{1};
std::mutex adding;

std::span<Watch> watched() { return {watches.data(), watch_count.load(std::memory_order_acquire)}; }

}  // namespace

void memory_set_budget(std::optional<at::Device> device, std::optional<int64_t> bytes) {
  if (bytes && *bytes < 0) throw InvalidArgument("bytes", "is negative");
  if (bytes) memory_live_bytes(device);  // fails for a device that is not counted
  const at::Device place = possible_device(device.value_or(at::kCPU), "device");

  const std::scoped_lock lock(adding);
  size_t i = 0;
  while (i < watched().size() && at::Device(watches[i].type, watches[i].index) != place) ++i;
  Watch& watch = watches.at(i);
  watch.budget = bytes.value_or(kNoBudget);
  watch.needed = 0;
  if (i < watched().size()) return;
  watch.type = place.type();
  watch.index = place.index();
  ++watch_count;
}

bool memory_collection_due() {
  bool due = false;
  for (Watch& watch : watched()) due |= watch.due();
  return due;
}

void memory_collected() {
  // malloc keeps what was freed for the thread that allocated it. A green thread moves on, and would leave a
  // budget's worth with each thread that it had been on.
  if (watches[0].was_due.exchange(false, memory_order_relaxed)) malloc_trim(0);
  for (Watch& watch : watched()) {
    if (watch.budget.load(memory_order_relaxed) != kNoBudget)
      watch.needed.store(watch.live(), memory_order_relaxed);
  }
}

}  // namespace capi::runtime
