// The handle table. No operation takes a lock.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>

namespace capi {

// A handle is a set top bit, 27 bits of generation, 4 zero bits and 32 bits of index. Each use of a slot has a
// generation of its own, and a slot that has used them all is retired, so an old handle is never taken for a new
// one.
//
// A slot's object is destroyed when its handle has been released and no call has it pinned.
class HandleTable {
 public:
  using Handle = uint64_t;
  static constexpr uint32_t kLastGeneration = (1U << 27U) - 1;
  static constexpr size_t kKinds = 256;

  struct Slot {
    std::atomic<uint64_t> state;  // generation, live bit, kind, pins
    void* object;
    const char* maker;  // the function whose result it is
    // While live, its owner. While free, the next slot of its batch and, in the top half, the next batch.
    std::atomic<uint64_t> link;
  };

  // One thread's share of the free slots and of the counts. Only that thread writes to it.
  struct Cache {
    uint32_t first = 0;  // slot 0 is never used, so 0 ends a list
    uint32_t count = 0;
    uint32_t spare = 0;  // a whole batch, so that a thread at the edge of one does not trade it back and forth
    std::array<std::atomic<int64_t>, kKinds> made_less_released{};
  };

  enum class Fault : uint8_t { None, Foreign, Stale, TooManyPins };

  struct Pinned {
    Fault fault = Fault::None;
    uint8_t kind = 0;
    const Slot* slot = nullptr;
  };

  constexpr explicit HandleTable(void (*destroy)(void*), uint32_t last_generation = kLastGeneration)
      : destroy_(destroy), last_generation_(last_generation) {}

  // Takes over the object. Gives 0, and leaves the object to the caller, if there is no memory.
  Handle insert(Cache& cache, void* object, uint8_t kind, const char* maker, uint64_t owner = 0) noexcept;

  // An owner is any number but 0, which stands for none and is also what a handle that is not live has. It can be
  // changed only while the handle is pinned.
  [[nodiscard]] uint64_t owner(Handle handle) const noexcept;
  bool change_owner(Handle pinned, uint64_t from, uint64_t to) noexcept;  // false if it was not `from`

  // Keeps the object alive until `unpin`, unless there is a fault.
  Pinned pin(Handle handle) noexcept;

  // These two work without a cache too, for a thread that cannot get one.
  void unpin(Cache* cache, Handle handle) noexcept;
  bool release(Cache* cache, Handle handle) noexcept;  // says whether the handle was live

  // To be taken off the sum over all caches.
  [[nodiscard]] int64_t released_without_cache(size_t kind) const noexcept;

  // How many slots have ever been set aside.
  [[nodiscard]] uint64_t capacity() const noexcept;

  // For an index below the capacity: the handle that is live there, or 0.
  [[nodiscard]] Handle live_handle_at(uint32_t index) const noexcept;

 private:
  static constexpr uint32_t kSegmentBits = 16;
  static constexpr uint32_t kSegmentSlots = 1U << kSegmentBits;
  static constexpr uint32_t kBatchSlots = 256;

  // A slot's state, from the top: the live bit and the generation, as in its handle; then the kind; then the pins.
  static constexpr uint64_t kLive = uint64_t{1} << 63U;
  static constexpr uint64_t kTopHalf = ~uint64_t{0} << 32U;
  static constexpr uint32_t kGenerationShift = 36;
  static constexpr uint64_t kStamp = ~uint64_t{0} << kGenerationShift;
  static constexpr uint32_t kKindShift = 28;
  static_assert(kKinds == 1U << (kGenerationShift - kKindShift));
  static constexpr uint64_t kPins = (uint64_t{1} << kKindShift) - 1;

  static uint32_t index_of(uint64_t handle) { return static_cast<uint32_t>(handle); }
  static uint32_t generation_of(uint64_t word) {
    return static_cast<uint32_t>((word & ~kLive) >> kGenerationShift);
  }
  static uint8_t kind_of(uint64_t state) { return static_cast<uint8_t>(state >> kKindShift); }
  static bool is_live_as(uint64_t state, uint64_t handle) { return (state & kStamp) == (handle & kTopHalf); }

  // With one writer this needs no atomic addition, which would cost as much as the rest of a release.
  static void add(std::atomic<int64_t>& count, int64_t change) {
    count.store(count.load(std::memory_order_relaxed) + change, std::memory_order_relaxed);
  }

  [[nodiscard]] Slot* find(uint32_t index) const noexcept;
  [[nodiscard]] Slot& at(uint32_t index) const noexcept;
  bool refill(Cache& cache) noexcept;
  uint32_t carve_batch() noexcept;
  uint32_t pop_batch() noexcept;
  void push_batch(uint32_t first) noexcept;
  void recycle(Cache* cache, uint32_t index, uint32_t generation) noexcept;

  void (*destroy_)(void*);
  uint32_t last_generation_;
  std::array<std::atomic<int64_t>, kKinds> released_without_cache_{};
  alignas(64) std::atomic<uint64_t> free_batches_{0};  // a count of changes, against ABA, and the first slot
  std::atomic<uint64_t> carved_{kBatchSlots};

  // Slots never move and are never freed, which is what lets them be read with no lock.
  alignas(64) std::array<std::atomic<Slot*>, size_t{1} << (32 - kSegmentBits)> segments_{};
};

// What every call does is inline.

inline HandleTable::Slot* HandleTable::find(uint32_t index) const noexcept {
  Slot* segment = segments_[index >> kSegmentBits].load(std::memory_order_acquire);
  return segment != nullptr ? &segment[index % kSegmentSlots] : nullptr;
}

inline HandleTable::Slot& HandleTable::at(uint32_t index) const noexcept {
  return segments_[index >> kSegmentBits].load(std::memory_order_acquire)[index % kSegmentSlots];
}

[[gnu::always_inline]] inline HandleTable::Handle HandleTable::insert(Cache& cache, void* object, uint8_t kind,
                                                                      const char* maker, uint64_t owner) noexcept {
  if (cache.first == 0 && !refill(cache)) return 0;
  const uint32_t index = cache.first;
  Slot& slot = at(index);
  cache.first = index_of(slot.link.load(std::memory_order_relaxed));
  cache.count -= cache.count > 0 ? 1 : 0;

  slot.object = object;
  slot.maker = maker;
  slot.link.store(owner, std::memory_order_release);
  const uint64_t top =
      kLive | (uint64_t{generation_of(slot.state.load(std::memory_order_relaxed)) + 1} << kGenerationShift);
  slot.state.store(top | (uint64_t{kind} << kKindShift), std::memory_order_release);
  add(cache.made_less_released[kind], 1);
  return top | index;
}

inline HandleTable::Pinned HandleTable::pin(Handle handle) noexcept {
  Slot* slot = (handle & kLive) != 0 ? find(index_of(handle)) : nullptr;
  if (slot == nullptr) return {Fault::Foreign};
  uint64_t state = slot->state.load(std::memory_order_relaxed);
  do {
    if (!is_live_as(state, handle)) {
      const bool was_issued = (handle & kTopHalf & ~kStamp) == 0 && generation_of(handle) != 0 &&
                              generation_of(handle) <= generation_of(state);
      return {was_issued ? Fault::Stale : Fault::Foreign};
    }
    if ((state & kPins) == kPins) return {Fault::TooManyPins};
  } while (
      !slot->state.compare_exchange_weak(state, state + 1, std::memory_order_acquire, std::memory_order_relaxed));
  return {Fault::None, kind_of(state), slot};
}

inline void HandleTable::unpin(Cache* cache, Handle handle) noexcept {
  const uint64_t state = at(index_of(handle)).state.fetch_sub(1, std::memory_order_acq_rel) - 1;
  if ((state & (kLive | kPins)) == 0) recycle(cache, index_of(handle), generation_of(state));
}

inline bool HandleTable::release(Cache* cache, Handle handle) noexcept {
  Slot* slot = (handle & kLive) != 0 ? find(index_of(handle)) : nullptr;
  if (slot == nullptr) return false;
  uint64_t state = slot->state.load(std::memory_order_relaxed);
  do {
    if (!is_live_as(state, handle)) return false;
  } while (!slot->state.compare_exchange_weak(state, state & ~kLive, std::memory_order_acq_rel,
                                              std::memory_order_relaxed));

  if (cache != nullptr) {
    add(cache->made_less_released[kind_of(state)], -1);
  } else {
    released_without_cache_[kind_of(state)].fetch_add(1, std::memory_order_relaxed);
  }
  if ((state & kPins) == 0) recycle(cache, index_of(handle), generation_of(state));
  return true;
}

}  // namespace capi
