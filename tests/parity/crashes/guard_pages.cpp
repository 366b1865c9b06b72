#include "parity/crashes/guard_pages.h"

#include <c10/core/CPUAllocator.h>
#include <sys/mman.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <span>
#include <unordered_map>

namespace {

constexpr size_t kPage = 4096;
constexpr size_t kGuard = size_t{1} << 20U;
constexpr size_t kLargest = size_t{64} << 20U;
constexpr size_t kLargestReused = 16 * kPage;
constexpr size_t kWatchedSlack = 64;
// As an integer it is far out of range, so that using an unset index shows too.
constexpr char kFiller = 0x3C;

class GuardingAllocator final : public c10::Allocator {
 public:
  // A block is aligned only as far as its size is, since otherwise it could not end at the guard.
  c10::DataPtr allocate(size_t bytes) override {
    if (bytes == 0) return {nullptr, nullptr, release, at::kCPU};
    TORCH_CHECK_WITH(OutOfMemoryError, bytes <= kLargest, "too large for the sweep");
    const std::span<char> pages = take((bytes + kWatchedSlack + kPage - 1) / kPage * kPage);
    const bool high = end == GuardedEnd::High;
    const std::span<char> used = high ? pages.last(bytes + kWatchedSlack) : pages.first(bytes + kWatchedSlack);
    std::memset(used.data(), kFiller, used.size());
    char* const data = high ? used.data() + kWatchedSlack : used.data();
    live_[data] = {pages, high ? used.first(kWatchedSlack) : used.last(kWatchedSlack)};
    return {data, data, release, at::kCPU};
  }

  c10::DeleterFnPtr raw_deleter() const override { return release; }
  void copy_data(void* to, const void* from, size_t bytes) const override { default_copy_data(to, from, bytes); }

  static GuardingAllocator& instance() {
    static auto* const allocator = new GuardingAllocator;
    return *allocator;
  }

  GuardedEnd end = GuardedEnd::High;

 private:
  struct Block {
    std::span<char> pages;
    std::span<char> slack;
  };

  std::span<char> take(size_t size) {
    if (auto spare = spare_.extract(size)) return {spare.mapped(), size};
    void* const whole = mmap(nullptr, size + (2 * kGuard), PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    TORCH_CHECK_WITH(OutOfMemoryError, whole != MAP_FAILED, "too many blocks for the sweep");
    char* const pages = static_cast<char*>(whole) + kGuard;
    if (mprotect(pages, size, PROT_READ | PROT_WRITE) == 0) return {pages, size};
    munmap(whole, size + (2 * kGuard));
    TORCH_CHECK_WITH(OutOfMemoryError, false, "too much memory for the sweep");
  }

  static void release(void* data) {
    if (data == nullptr) return;
    const auto [pages, slack] = instance().live_.extract(data).mapped();
    if (std::ranges::count(slack, kFiller) != std::ssize(slack)) std::abort();
    if (pages.size() <= kLargestReused) {
      instance().spare_.emplace(pages.size(), pages.data());
    } else {
      munmap(pages.data() - kGuard, pages.size() + (2 * kGuard));
    }
  }

  std::unordered_map<void*, Block> live_;
  std::multimap<size_t, char*> spare_;
};

}  // namespace

void use_guard_pages(GuardedEnd end) {
  GuardingAllocator::instance().end = end;
  c10::SetCPUAllocator(&GuardingAllocator::instance(), UINT8_MAX);
}
