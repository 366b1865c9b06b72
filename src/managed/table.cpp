#include "managed/table.h"

#include <cstdlib>
#include <utility>

namespace capi {

using std::memory_order_acq_rel;
using std::memory_order_acquire;
using std::memory_order_relaxed;
using std::memory_order_release;

// The state is read second: if the handle is live even then, the link was its owner and not a later use's.
uint64_t HandleTable::owner(Handle handle) const noexcept {
  const Slot& slot = at(index_of(handle));
  const uint64_t link = slot.link.load(memory_order_acquire);
  return is_live_as(slot.state.load(memory_order_relaxed), handle) ? link : 0;
}

bool HandleTable::change_owner(Handle pinned, uint64_t from, uint64_t to) noexcept {
  return at(index_of(pinned)).link.compare_exchange_strong(from, to, memory_order_relaxed);
}

HandleTable::Handle HandleTable::live_handle_at(uint32_t index) const noexcept {
  const Slot* slot = find(index);
  const uint64_t state = slot != nullptr ? slot->state.load(memory_order_relaxed) : 0;
  return (state & kLive) != 0 ? (state & kStamp) | index : 0;
}

// The object goes last: its destructor may run host code, which may use the table again.
void HandleTable::recycle(Cache* cache, uint32_t index, uint32_t generation) noexcept {
  Slot& slot = at(index);
  void* const object = slot.object;
  if (generation < last_generation_ && cache == nullptr) {
    slot.link.store(0, memory_order_release);
    push_batch(index);
  } else if (generation < last_generation_) {
    if (cache->count == kBatchSlots) {
      if (cache->spare != 0) push_batch(cache->spare);
      cache->spare = std::exchange(cache->first, 0);
      cache->count = 0;
    }
    slot.link.store(std::exchange(cache->first, index), memory_order_release);
    ++cache->count;
  }
  destroy_(object);
}

// A batch may be shorter than the count says, which only makes the cache pass it on sooner.
bool HandleTable::refill(Cache& cache) noexcept {
  cache.first = std::exchange(cache.spare, 0);
  if (cache.first == 0) cache.first = pop_batch();
  if (cache.first == 0) cache.first = carve_batch();
  cache.count = cache.first != 0 ? kBatchSlots : 0;
  return cache.first != 0;
}

uint32_t HandleTable::carve_batch() noexcept {
  uint64_t first = carved_.load(memory_order_relaxed);
  do {
    if (first > UINT32_MAX) return 0;
    std::atomic<Slot*>& segment = segments_[first >> kSegmentBits];
    if (segment.load(memory_order_acquire) == nullptr) {
      // Zeroed pages take no memory until a slot in them is used.
      auto* fresh = static_cast<Slot*>(std::calloc(kSegmentSlots, sizeof(Slot)));
      if (fresh == nullptr) return 0;
      Slot* none = nullptr;
      if (!segment.compare_exchange_strong(none, fresh, memory_order_acq_rel)) std::free(fresh);
    }
  } while (!carved_.compare_exchange_weak(first, first + kBatchSlots, memory_order_relaxed));
  for (uint32_t i = 0; i + 1 < kBatchSlots; ++i) {
    at(index_of(first) + i).link.store(index_of(first) + i + 1, memory_order_relaxed);
  }
  return index_of(first);
}

uint32_t HandleTable::pop_batch() noexcept {
  uint64_t head = free_batches_.load(memory_order_acquire);
  while (index_of(head) != 0) {
    const uint64_t next = at(index_of(head)).link.load(memory_order_relaxed) >> 32U;
    const uint64_t changed = ((head | ~kTopHalf) + 1) | next;
    if (free_batches_.compare_exchange_weak(head, changed, memory_order_acquire)) break;
  }
  return index_of(head);
}

void HandleTable::push_batch(uint32_t first) noexcept {
  uint64_t head = free_batches_.load(memory_order_relaxed);
  std::atomic<uint64_t>& link = at(first).link;
  do {
    link.store((head << 32U) | index_of(link.load(memory_order_relaxed)), memory_order_relaxed);
  } while (!free_batches_.compare_exchange_weak(head, ((head | ~kTopHalf) + 1) | first, memory_order_release,
                                                memory_order_relaxed));
}

int64_t HandleTable::released_without_cache(size_t kind) const noexcept {
  return released_without_cache_[kind].load(memory_order_relaxed);
}

uint64_t HandleTable::capacity() const noexcept { return carved_.load(memory_order_relaxed); }

}  // namespace capi
