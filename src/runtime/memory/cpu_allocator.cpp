#include "runtime/memory/cpu_allocator.h"

#include <c10/core/CPUAllocator.h>
#include <c10/core/impl/alloc_cpu.h>
#include <dlfcn.h>
#include <malloc.h>
#include <pthread.h>

#include <array>
#include <atomic>
#include <cstdlib>
#include <cstring>
#include <new>

#include "process/libtorch_release.h"
#include "process/per_thread.h"
#include "runtime/base/refusals.h"
#include "runtime/memory/block_cache.h"
#include "runtime/memory/cpu_bytes.h"
#include "runtime/memory/small_blocks.h"

namespace capi::runtime {
namespace {

using std::memory_order_relaxed;

// From this size malloc may map a block by itself, and so give it back when it is freed.
constexpr size_t kLeastCached = size_t{128} << 10U;
constexpr size_t kFirstCacheLimit = size_t{1} << 30U;

std::atomic<bool> caching{false};
std::atomic<bool> short_of_memory{false};

// oneDNN frees a block through whichever allocator is current, so we may be handed one made before we came, and a
// later allocator may be handed one of ours. Both work for those from malloc, which are LibTorch's own blocks with
// this in their last bytes, where looking for it is safe in anybody's.
struct Trailer {
  uint64_t bytes = 0;
  uint64_t seal = 0;
};

uint64_t seal_of(const void* block, uint64_t bytes) {
  constexpr uint64_t kOdd = 0x9E3779B97F4A7C15;
  return (reinterpret_cast<uintptr_t>(block) * kOdd) ^ ~bytes;
}

// The cache bounds itself by its own blocks. This holds it to a tenth over the most that all have taken.
void count(size_t bytes) {
  constexpr int64_t kSlack = int64_t{8} << 20;
  block_cache().keep_at_most(static_cast<size_t>(count_allocated(static_cast<int64_t>(bytes)) + kSlack));
}

SmallBlocks* small_blocks(size_t size) {
  return size <= SmallBlocks::kLargest && is_caching() ? PerThread<SmallBlocks>::mine() : nullptr;
}

void* from_malloc(size_t bytes) {
  const size_t needed = bytes + sizeof(Trailer);
  const size_t size = SmallBlocks::size_for(needed);
  SmallBlocks* const kept = small_blocks(size);
  void* block = kept != nullptr ? kept->take(size) : nullptr;
  if (block == nullptr) block = c10::alloc_cpu(kept != nullptr ? size : needed);
  const Trailer trailer{bytes, seal_of(block, bytes)};
  if (const size_t room = malloc_usable_size(block); room > sizeof trailer)
    std::memcpy(static_cast<char*>(block) + room - sizeof trailer, &trailer, sizeof trailer);
  return block;
}

// Gives the bytes that were counted for it.
size_t back_to_malloc(void* block) {
  Trailer trailer;
  const size_t room = malloc_usable_size(block);
  void* const place = room > sizeof trailer ? static_cast<char*>(block) + room - sizeof trailer : nullptr;
  if (place != nullptr) std::memcpy(&trailer, place, sizeof trailer);
  if (place == nullptr || trailer.seal != seal_of(block, trailer.bytes)) {
    c10::free_cpu(block);
    return 0;
  }
  std::memset(place, 0, sizeof trailer);  // or the next block at this address might pass for ours
  const size_t size = SmallBlocks::size_for(trailer.bytes + sizeof trailer);
  SmallBlocks* const kept = size <= room ? small_blocks(size) : nullptr;
  if (kept == nullptr || !kept->keep(block, size)) c10::free_cpu(block);
  return trailer.bytes;
}

void* obtain(size_t bytes) {
  if (bytes >= kLeastCached && is_caching()) {
    if (void* block = block_cache().allocate(bytes)) {
      short_of_memory.store(false, memory_order_relaxed);
      return block;
    }
  }
  try {
    return from_malloc(bytes);
  } catch (const std::exception&) {
    if (!is_caching()) throw;
    trim_caches();
  }
  return from_malloc(bytes);
}

void release(void* block) {
  if (block == nullptr) return;
  c10::profiledCPUMemoryReporter().Delete(block);
  size_t bytes = block_cache().may_hold(block) ? block_cache().release(block) : 0;
  if (bytes == 0) {
    bytes = back_to_malloc(block);
  } else if (!is_caching() || short_of_memory.load(memory_order_relaxed)) {
    block_cache().trim();
  }
  count_freed(static_cast<int64_t>(bytes));
}

class CountingAllocator final : public c10::Allocator {
 public:
  c10::DataPtr allocate(size_t bytes) override {
    // With no bytes, or more than can be addressed, there is nothing to count.
    if (bytes == 0 || bytes > PTRDIFF_MAX - sizeof(Trailer)) return c10::GetDefaultCPUAllocator()->allocate(bytes);
    void* block = nullptr;
    try {
      block = obtain(bytes);
    } catch (const c10::Error&) {
      c10::profiledCPUMemoryReporter().OutOfMemory(bytes);
      throw;
    }
    count(bytes);
    c10::DataPtr owned(block, block, release, c10::kCPU);
    c10::profiledCPUMemoryReporter().New(block, bytes);
    return owned;
  }

  [[nodiscard]] c10::DeleterFnPtr raw_deleter() const override { return release; }

  void copy_data(void* to, const void* from, size_t bytes) const override { default_copy_data(to, from, bytes); }
};

// Never destroyed: storages point at it until the very end.
alignas(CountingAllocator) std::array<std::byte, sizeof(CountingAllocator)> allocator_room;

// A sanitizer sees a use of freed memory only if the block went back to its malloc.
bool should_cache() {
  const char* const choice = std::getenv("CAPI_MEMORY_CACHE");
  if (choice != nullptr && std::strcmp(choice, "0") == 0) return false;
  return dlsym(RTLD_DEFAULT, "__sanitizer_get_allocated_size") == nullptr;
}

// A LibTorch with a private malloc makes blocks that malloc_usable_size cannot measure.
[[gnu::constructor]] void install() {
  if (libtorch_mismatch() != nullptr) return;
  if (CAPI_LIBTORCH_HAS_OWN_MALLOC || c10::GetCPUAllocator() != c10::GetDefaultCPUAllocator()) return;
  caching = should_cache();
  constexpr auto unlock = [] { block_cache().mutex.unlock(); };
  pthread_atfork([] { block_cache().mutex.lock(); }, unlock, unlock);
  c10::SetCPUAllocator(new (allocator_room.data()) CountingAllocator,
                       /*priority=*/0);  // the lowest, so a host's wins later
}

}  // namespace

bool cpu_allocator_is_ours() noexcept {
  return static_cast<void*>(c10::GetCPUAllocator()) == allocator_room.data();
}

void need_our_cpu_allocator() {
  if (cpu_allocator_is_ours()) return;
  throw Unsupported(
      "CPU memory is not counted or cached: the host has set its own allocator, or LibTorch has a private malloc");
}

BlockCache& block_cache() noexcept {
  // Never destroyed, like the allocator.
  alignas(BlockCache) static std::array<std::byte, sizeof(BlockCache)> room;
  static auto* const cache = new (room.data()) BlockCache(kFirstCacheLimit);
  return *cache;
}

bool is_caching() noexcept { return caching.load(memory_order_relaxed); }

void set_caching(bool enabled) noexcept {
  caching = enabled;
  if (!enabled) trim_caches();
}

void trim_caches() noexcept {
  block_cache().trim();
  if (SmallBlocks* kept = PerThread<SmallBlocks>::mine_if_any()) kept->trim();
}

void note_shortage() noexcept {
  short_of_memory.store(true, memory_order_relaxed);
  trim_caches();
}

}  // namespace capi::runtime
