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

  // Aligned to kPage. nullptr if the system has no more, even once all that is cached has gone back.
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

  struct Stretch {
    size_t size = 0;
    size_t requested = 0;       // 0 while it is free
    BySize::node_type spare{};  // while it is in use: its entry of free_, so that releasing allocates nothing
  };
  using ByAddress = std::map<uintptr_t, Stretch>;

  void* take(BySize::iterator fit, size_t size, size_t requested, ByAddress::node_type rest) noexcept;
  bool grow(size_t size, ByAddress::node_type node) noexcept;
  void set_free(ByAddress::iterator stretch) noexcept;
  void shrink_to(size_t cached) noexcept;
  static ByAddress::node_type new_node();

  ByAddress stretches_;
  BySize free_;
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
