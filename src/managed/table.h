// The handle table. No operation takes a lock.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>

namespace capi {

// A handle is a set top bit, 31 bits of generation and 32 bits of index. Each use of a slot has a generation of
// its own, and a slot that has used them all is retired, so an old handle is never taken for a new one.
//
// A slot's object is destroyed when its handle has been released and no call has it pinned.
class HandleTable {
 public:
  using Handle = uint64_t;
  static constexpr uint32_t kLastGeneration = (1U << 31U) - 1;
  static constexpr size_t kKinds = 16;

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

}  // namespace capi
