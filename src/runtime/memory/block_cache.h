// Large blocks of CPU memory, kept for reuse. malloc gives each back to the kernel, and its successor then takes a
// page fault for every 4 KB.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <map>
#include <mutex>
#include <set>

namespace capi::runtime {

// A request takes the smallest free stretch that fits, and neighbours join again when freed, so memory serves any
// later shape. New pages are mapped only after giving back what would take the whole beyond a tenth over the most
// that has been in use. Any thread may call any function.
//
// Unmapping a stretch between two others splits a mapping, and a process may have only vm.max_map_count of those.
// So once there are many, a stretch gives back only its pages, and keeps its addresses for a later block.
class BlockCache {
 public:
  struct Figures {
    int64_t used_bytes = 0;
    int64_t cached_bytes = 0;
    int64_t hits = 0;
    int64_t misses = 0;
  };

  static constexpr size_t kPage = 4096;

  explicit BlockCache(size_t limit) noexcept : limit_(limit) {}

  // Aligned to kPage. nullptr if the system has no more, even once all that is cached has gone back, or if the
  // process has too little address space for a cache.
  void* allocate(size_t bytes) noexcept;
  // Gives the bytes that were asked for, or 0 for a block that is not one of these. It needs no memory.
  size_t release(void* block) noexcept;

  // With no lock: false for nearly every block of malloc's.
  [[nodiscard]] bool may_hold(const void* block) const noexcept {
    const auto address = reinterpret_cast<uintptr_t>(block);
    return address % kPage == 0 && address >= lowest_.load(std::memory_order_relaxed) &&
           address < highest_.load(std::memory_order_relaxed);
  }

  // For now, unlike the limit. It takes the lock only if there is more.
  void keep_at_most(size_t bytes) noexcept {
    if (cached_.load(std::memory_order_relaxed) <= bytes) return;
    const std::scoped_lock lock(mutex);
    shrink_to(bytes);
  }

  // Says whether there was anything to give back.
  bool trim() noexcept;
  void set_limit(size_t bytes) noexcept;
  [[nodiscard]] size_t limit() noexcept;
  [[nodiscard]] Figures figures() noexcept;

  // Held across a fork.
  std::mutex mutex;

 private:
  using BySize = std::set<std::pair<size_t, uintptr_t>>;

  enum class State : uint8_t { Used, Cached, Vacant };  // a vacant stretch has addresses but no pages

  struct Stretch {
    size_t size = 0;
    size_t requested = 0;
    State state = State::Used;
    BySize::node_type spare{};  // while it is in use: its entry by size, so that releasing allocates nothing
  };
  using ByAddress = std::map<uintptr_t, Stretch>;

  BySize& by_size(State state) noexcept { return state == State::Cached ? cached_by_size_ : vacant_by_size_; }
  bool ends_at(ByAddress::iterator low, ByAddress::iterator high) const noexcept;
  void* take(ByAddress::iterator fit, size_t size, size_t requested, ByAddress::node_type rest) noexcept;
  bool grow(size_t size, ByAddress::node_type node) noexcept;
  ByAddress::iterator set_unused(ByAddress::iterator stretch, State state) noexcept;
  bool unmap_top(ByAddress::iterator stretch, size_t bytes) noexcept;
  void shrink_to(size_t cached) noexcept;
  void give_all_back() noexcept;
  static ByAddress::node_type new_node();

  ByAddress stretches_;
  BySize cached_by_size_;
  BySize vacant_by_size_;
  int64_t runs_ = 0;  // of stretches with no gap between them, each of which the kernel keeps as one mapping
  size_t limit_;
  size_t used_ = 0;
  size_t most_used_ = 0;
  std::atomic<size_t> cached_{0};  // these three are written only under the lock
  std::atomic<uintptr_t> lowest_{UINTPTR_MAX};
  std::atomic<uintptr_t> highest_{0};
  int64_t hits_ = 0;
  int64_t misses_ = 0;
};

}  // namespace capi::runtime
