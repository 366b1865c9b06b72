// A few of malloc's small blocks, kept by the thread that freed them. malloc has such a cache too, but not for
// aligned blocks, which so take a tenth of a small operator's time.
#pragma once

#include <array>
#include <cstddef>
#include <cstdlib>
#include <utility>

namespace capi::runtime {

class SmallBlocks {
 public:
  static constexpr size_t kStep = 64;
  static constexpr size_t kLargest = 1024;

  // Sizes are multiples of kStep, up to kLargest.
  static size_t size_for(size_t bytes) noexcept { return (bytes + kStep - 1) / kStep * kStep; }

  // nullptr if there is none.
  void* take(size_t size) noexcept {
    void*& first = lists_[size / kStep];
    if (first == nullptr) return nullptr;
    bytes_ -= size;
    return std::exchange(first, *static_cast<void**>(first));
  }

  // Says false, and leaves the block to the caller, if there are enough.
  bool keep(void* block, size_t size) noexcept {
    if (bytes_ + size > kMostBytes) return false;
    bytes_ += size;
    *static_cast<void**>(block) = std::exchange(lists_[size / kStep], block);
    return true;
  }

  void trim() noexcept {
    for (size_t size = kStep; size <= kLargest; size += kStep) {
      while (void* block = take(size)) std::free(block);
    }
  }

  void on_thread_exit() noexcept { trim(); }

 private:
  static constexpr size_t kMostBytes = size_t{256} << 10U;

  std::array<void*, (kLargest / kStep) + 1> lists_{};  // each block begins with the address of the next
  size_t bytes_ = 0;
};

}  // namespace capi::runtime
