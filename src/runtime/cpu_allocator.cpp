#include "runtime/cpu_allocator.h"

#include <c10/core/CPUAllocator.h>
#include <c10/core/impl/alloc_cpu.h>
#include <malloc.h>

#include <array>
#include <atomic>
#include <cstring>
#include <new>

namespace capi::runtime {
namespace {

using std::memory_order_relaxed;

alignas(64) std::atomic<int64_t> live{0};
std::atomic<int64_t> peak{0};

// oneDNN frees a block through whichever allocator is current, so we may be handed one made before we came, and a
// later allocator may be handed one of ours. Both work because ours are LibTorch's own blocks, with this in their
// last bytes, where looking for it is safe in anybody's.
struct Trailer {
  uint64_t bytes = 0;
  uint64_t seal = 0;
};

uint64_t seal_of(const void* block, uint64_t bytes) {
  constexpr uint64_t kOdd = 0x9E3779B97F4A7C15;
  return (reinterpret_cast<uintptr_t>(block) * kOdd) ^ ~bytes;
}

void* trailer_place(void* block) {
  const size_t size = malloc_usable_size(block);
  return size > sizeof(Trailer) ? static_cast<char*>(block) + size - sizeof(Trailer) : nullptr;
}

void count(void* block, size_t bytes) {
  const Trailer trailer{bytes, seal_of(block, bytes)};
  if (void* place = trailer_place(block)) std::memcpy(place, &trailer, sizeof trailer);
  const auto added = static_cast<int64_t>(bytes);
  const int64_t now = live.fetch_add(added, memory_order_relaxed) + added;
  int64_t most = peak.load(memory_order_relaxed);
  while (most < now && !peak.compare_exchange_weak(most, now, memory_order_relaxed)) {
  }
}

void release(void* block) {
  if (block == nullptr) return;
  if (void* place = trailer_place(block)) {
    Trailer trailer;
    std::memcpy(&trailer, place, sizeof trailer);
    if (trailer.seal == seal_of(block, trailer.bytes)) {
      live.fetch_sub(static_cast<int64_t>(trailer.bytes), memory_order_relaxed);
      std::memset(place, 0, sizeof trailer);  // or the next block at this address might pass for ours
    }
  }
  c10::profiledCPUMemoryReporter().Delete(block);
  c10::free_cpu(block);
}

class CountingAllocator final : public c10::Allocator {
 public:
  c10::DataPtr allocate(size_t bytes) override {
    // With no bytes, or more than can be addressed, there is nothing to count.
    if (bytes == 0 || bytes > PTRDIFF_MAX - sizeof(Trailer)) return c10::GetDefaultCPUAllocator()->allocate(bytes);
    void* block = nullptr;
    try {
      block = c10::alloc_cpu(bytes + sizeof(Trailer));
    } catch (const c10::Error&) {
      c10::profiledCPUMemoryReporter().OutOfMemory(bytes);
      throw;
    }
    count(block, bytes);
    c10::DataPtr owned(block, block, release, c10::kCPU);
    c10::profiledCPUMemoryReporter().New(block, bytes);
    return owned;
  }

  [[nodiscard]] c10::DeleterFnPtr raw_deleter() const override { return release; }

  void copy_data(void* to, const void* from, size_t bytes) const override { default_copy_data(to, from, bytes); }
};

// Never destroyed: storages point at it until the very end.
alignas(CountingAllocator) std::array<std::byte, sizeof(CountingAllocator)> allocator_room;

// A LibTorch with a private malloc makes blocks that malloc_usable_size cannot measure.
[[gnu::constructor]] void install() {
  if (CAPI_LIBTORCH_HAS_OWN_MALLOC || c10::GetCPUAllocator() != c10::GetDefaultCPUAllocator()) return;
  c10::SetCPUAllocator(new (allocator_room.data()) CountingAllocator,
                       /*priority=*/0);  // the lowest, so a host's wins later
}

}  // namespace

bool cpu_allocator_is_ours() noexcept {
  return static_cast<void*>(c10::GetCPUAllocator()) == allocator_room.data();
}
int64_t cpu_live_bytes() noexcept { return live.load(memory_order_relaxed); }
int64_t cpu_peak_bytes() noexcept { return peak.load(memory_order_relaxed); }
void reset_cpu_peak() noexcept { peak.store(cpu_live_bytes(), memory_order_relaxed); }

}  // namespace capi::runtime
