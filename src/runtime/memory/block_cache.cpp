#include "runtime/memory/block_cache.h"

#include <sys/mman.h>

#include <algorithm>
#include <iterator>
#include <new>

namespace capi::runtime {
namespace {

// Mappings are multiples of a huge page, so that the kernel can use those, and lays each beside the last.
constexpr size_t kHugePage = size_t{2} << 20U;

size_t rounded_up(size_t bytes, size_t unit) { return (bytes + unit - 1) / unit * unit; }

// NOLINTNEXTLINE(performance-no-int-to-ptr): addresses are kept as numbers, to find neighbours
void* as_pointer(uintptr_t address) { return reinterpret_cast<void*>(address); }

}  // namespace

BlockCache::ByAddress::node_type BlockCache::new_node() {
  BySize sizes{{0, 0}};
  ByAddress addresses;
  addresses[0].spare = sizes.extract(sizes.begin());
  return addresses.extract(addresses.begin());
}

void* BlockCache::allocate(size_t bytes) noexcept {
  if (bytes == 0 || bytes > PTRDIFF_MAX / 2) return nullptr;
  const size_t size = rounded_up(bytes, kPage);
  try {
    ByAddress::node_type rest = new_node();
    const std::scoped_lock lock(mutex);
    auto fit = free_.lower_bound({size, 0});
    if (fit != free_.end()) {
      ++hits_;
    } else {
      if (!grow(size, new_node())) return nullptr;
      ++misses_;
      fit = free_.lower_bound({size, 0});
    }
    return take(fit, size, bytes, std::move(rest));
  } catch (const std::bad_alloc&) {
    return nullptr;
  }
}

// From the top, since the kernel maps downwards, and so what is left may join the next mapping.
void* BlockCache::take(BySize::iterator fit, size_t size, size_t requested, ByAddress::node_type rest) noexcept {
  const auto [whole, start] = *fit;
  auto stretch = stretches_.find(start);
  BySize::node_type entry = free_.extract(fit);
  if (whole == size) {
    stretch->second.spare = std::move(entry);
  } else {
    stretch->second.size = entry.value().first = whole - size;
    free_.insert(std::move(entry));
    rest.key() = start + whole - size;
    rest.mapped().size = size;
    stretch = stretches_.insert(std::move(rest)).position;
  }
  stretch->second.requested = requested;
  cached_ -= size;
  used_ += size;
  most_used_ = std::max(most_used_, used_);
  return as_pointer(stretch->first);
}

bool BlockCache::grow(size_t size, ByAddress::node_type node) noexcept {
  const size_t most = std::max(most_used_, used_ + size);
  shrink_to(most + (most / 10) - used_ - size);
  const size_t mapped = rounded_up(size, kHugePage);
  const auto map = [&] {
    return mmap(nullptr, mapped, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  };
  void* start = map();
  if (start == MAP_FAILED) {
    shrink_to(0);
    start = map();
  }
  if (start == MAP_FAILED) return false;
  madvise(start, mapped, MADV_HUGEPAGE);
  node.key() = reinterpret_cast<uintptr_t>(start);
  node.mapped().size = mapped;
  lowest_ = std::min(lowest_.load(), node.key());
  highest_ = std::max(highest_.load(), node.key() + mapped);
  set_free(stretches_.insert(std::move(node)).position);
  return true;
}

void BlockCache::set_free(ByAddress::iterator stretch) noexcept {
  cached_ += stretch->second.size;
  stretch->second.requested = 0;
  BySize::node_type entry = std::move(stretch->second.spare);
  const auto can_join = [](ByAddress::iterator low, ByAddress::iterator high) {
    return low->second.requested == 0 && high->second.requested == 0 &&
           low->first + low->second.size == high->first;
  };
  if (const auto next = std::next(stretch); next != stretches_.end() && can_join(stretch, next)) {
    free_.erase({next->second.size, next->first});
    stretch->second.size += next->second.size;
    stretches_.erase(next);
  }
  if (stretch != stretches_.begin() && can_join(std::prev(stretch), stretch)) {
    const auto before = std::prev(stretch);
    free_.erase({before->second.size, before->first});
    before->second.size += stretch->second.size;
    stretches_.erase(std::exchange(stretch, before));
  }
  entry.value() = {stretch->second.size, stretch->first};
  free_.insert(std::move(entry));
}

size_t BlockCache::release(void* block) noexcept {
  const std::scoped_lock lock(mutex);
  const auto stretch = stretches_.find(reinterpret_cast<uintptr_t>(block));
  if (stretch == stretches_.end() || stretch->second.requested == 0) return 0;
  const size_t requested = stretch->second.requested;
  used_ -= stretch->second.size;
  set_free(stretch);
  shrink_to(limit_);
  return requested;
}

// The smallest go first, as the least likely to fit anything. Of the last, only as much goes as must.
void BlockCache::shrink_to(size_t cached) noexcept {
  while (cached_ > cached) {
    const auto [size, start] = *free_.begin();
    const size_t cut = std::min(size, rounded_up(cached_ - cached, kHugePage));
    // It fails if that would split a mapping and the process has too many.
    if (munmap(as_pointer(start + size - cut), cut) != 0) return;
    cached_ -= cut;
    BySize::node_type entry = free_.extract(free_.begin());
    const auto stretch = stretches_.find(start);
    if (cut == size) {
      stretches_.erase(stretch);
    } else {
      stretch->second.size = entry.value().first = size - cut;
      free_.insert(std::move(entry));
    }
  }
}

bool BlockCache::trim() noexcept {
  const std::scoped_lock lock(mutex);
  const bool had_any = cached_ > 0;
  shrink_to(0);
  most_used_ = used_;
  return had_any;
}

void BlockCache::set_limit(size_t bytes) noexcept {
  const std::scoped_lock lock(mutex);
  limit_ = bytes;
  shrink_to(limit_);
}

size_t BlockCache::limit() noexcept {
  const std::scoped_lock lock(mutex);
  return limit_;
}

BlockCache::Figures BlockCache::figures() noexcept {
  const std::scoped_lock lock(mutex);
  return {static_cast<int64_t>(used_), static_cast<int64_t>(cached_), hits_, misses_};
}

}  // namespace capi::runtime
