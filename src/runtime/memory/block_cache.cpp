#include "runtime/memory/block_cache.h"

#include <sys/mman.h>

#include <algorithm>
#include <iterator>
#include <new>
#include <utility>

#include "runtime/memory/headroom.h"

namespace capi::runtime {
namespace {

// Mappings are multiples of a huge page, so that the kernel can use those, and lays each beside the last.
constexpr size_t kHugePage = size_t{2} << 20U;

// Beyond that many runs, only a stretch of that size is worth one more.
constexpr int64_t kManyRuns = 1024;
constexpr size_t kWorthARun = size_t{64} << 20U;

size_t rounded_up(size_t bytes, size_t unit) { return (bytes + unit - 1) / unit * unit; }

// NOLINTNEXTLINE(performance-no-int-to-ptr): addresses are kept as numbers, to find neighbours
void* as_pointer(uintptr_t address) { return reinterpret_cast<void*>(address); }

// So that a system or a container which runs short takes the pages, and does not kill the process. Only whole huge
// pages, since the kernel would split the others.
void let_the_kernel_reclaim(uintptr_t start, size_t size) {
  const uintptr_t first = rounded_up(start, kHugePage);
  const uintptr_t last = (start + size) / kHugePage * kHugePage;
  if (first < last) madvise(as_pointer(first), last - first, MADV_FREE);
}

}  // namespace

BlockCache::ByAddress::node_type BlockCache::new_node() {
  BySize sizes{{0, 0}};
  ByAddress addresses;
  addresses[0].spare = sizes.extract(sizes.begin());
  return addresses.extract(addresses.begin());
}

bool BlockCache::ends_at(ByAddress::iterator low, ByAddress::iterator high) const noexcept {
  return high != stretches_.end() && low->first + low->second.size == high->first;
}

void* BlockCache::allocate(size_t bytes) noexcept {
  if (bytes == 0 || bytes > PTRDIFF_MAX / 2) return nullptr;
  const size_t size = rounded_up(bytes, kPage);
  const auto best_fit = [&](const BySize& sizes) {
    const auto fit = sizes.lower_bound({size, 0});
    return fit != sizes.end() ? stretches_.find(fit->second) : stretches_.end();
  };
  try {
    ByAddress::node_type rest = new_node();
    const std::scoped_lock lock(mutex);
    auto fit = best_fit(cached_by_size_);
    if (fit != stretches_.end()) {
      ++hits_;
      return take(fit, size, bytes, std::move(rest));
    }
    if (most_to_keep_mapped(cached_) == 0) {
      give_all_back();
      return nullptr;
    }
    const size_t most = std::max(most_used_, used_ + size);
    shrink_to(most + (most / 10) - used_ - size);
    if (best_fit(vacant_by_size_) == stretches_.end() && !grow(size, new_node())) return nullptr;
    ++misses_;
    fit = best_fit(cached_by_size_);
    return take(fit != stretches_.end() ? fit : best_fit(vacant_by_size_), size, bytes, std::move(rest));
  } catch (const std::bad_alloc&) {
    return nullptr;
  }
}

// From the top, since the kernel maps downwards, and so what is left may join the next mapping.
void* BlockCache::take(ByAddress::iterator fit, size_t size, size_t requested, ByAddress::node_type rest) noexcept {
  const size_t whole = fit->second.size;
  BySize& sizes = by_size(fit->second.state);
  if (fit->second.state == State::Cached) cached_ -= size;
  BySize::node_type entry = sizes.extract({whole, fit->first});
  if (whole == size) {
    fit->second.spare = std::move(entry);
  } else {
    fit->second.size = entry.value().first = whole - size;
    sizes.insert(std::move(entry));
    rest.key() = fit->first + whole - size;
    rest.mapped().size = size;
    fit = stretches_.insert(std::move(rest)).position;
  }
  fit->second.state = State::Used;
  fit->second.requested = requested;
  used_ += size;
  most_used_ = std::max(most_used_, used_);
  return as_pointer(fit->first);
}

bool BlockCache::grow(size_t size, ByAddress::node_type node) noexcept {
  const bool in_advance = runs_ >= kManyRuns && size < kWorthARun;
  const size_t mapped = in_advance ? kWorthARun : rounded_up(size, kHugePage);
  const auto map = [&] {
    return mmap(nullptr, mapped, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  };
  void* start = map();
  if (start == MAP_FAILED) {
    give_all_back();
    start = map();
  }
  if (start == MAP_FAILED) return false;
  madvise(start, mapped, MADV_HUGEPAGE);
  node.key() = reinterpret_cast<uintptr_t>(start);
  node.mapped().size = mapped;
  lowest_ = std::min(lowest_.load(), node.key());
  highest_ = std::max(highest_.load(), node.key() + mapped);
  const auto stretch = stretches_.insert(std::move(node)).position;
  if (stretch == stretches_.begin() || !ends_at(std::prev(stretch), stretch)) ++runs_;
  if (ends_at(stretch, std::next(stretch))) --runs_;
  set_unused(stretch, in_advance ? State::Vacant : State::Cached);
  return true;
}

// Gives the stretch that it has become, with its neighbours in that state.
BlockCache::ByAddress::iterator BlockCache::set_unused(ByAddress::iterator stretch, State state) noexcept {
  if (state == State::Cached) cached_ += stretch->second.size;
  stretch->second.state = state;
  BySize& sizes = by_size(state);
  BySize::node_type entry = std::move(stretch->second.spare);
  if (const auto next = std::next(stretch); ends_at(stretch, next) && next->second.state == state) {
    sizes.erase({next->second.size, next->first});
    stretch->second.size += next->second.size;
    stretches_.erase(next);
  }
  if (stretch != stretches_.begin()) {
    if (const auto before = std::prev(stretch); ends_at(before, stretch) && before->second.state == state) {
      sizes.erase({before->second.size, before->first});
      before->second.size += stretch->second.size;
      stretches_.erase(std::exchange(stretch, before));
    }
  }
  entry.value() = {stretch->second.size, stretch->first};
  sizes.insert(std::move(entry));
  return stretch;
}

size_t BlockCache::release(void* block) noexcept {
  const std::scoped_lock lock(mutex);
  const auto stretch = stretches_.find(reinterpret_cast<uintptr_t>(block));
  if (stretch == stretches_.end() || stretch->second.state != State::Used) return 0;
  const size_t requested = stretch->second.requested;
  used_ -= stretch->second.size;
  let_the_kernel_reclaim(stretch->first, stretch->second.size);
  set_unused(stretch, State::Cached);
  shrink_to(std::min(limit_, most_to_keep_mapped(cached_)));
  return requested;
}

// Of an unused stretch. Says false, and changes nothing, if that would take a mapping which cannot be spared.
bool BlockCache::unmap_top(ByAddress::iterator stretch, size_t bytes) noexcept {
  const size_t left = stretch->second.size - bytes;
  const bool has_below = left > 0 || (stretch != stretches_.begin() && ends_at(std::prev(stretch), stretch));
  const bool has_above = ends_at(stretch, std::next(stretch));
  if (has_below && has_above && runs_ >= kManyRuns && bytes < kWorthARun) return false;
  if (munmap(as_pointer(stretch->first + left), bytes) != 0) return false;
  if (has_below == has_above) runs_ += has_below ? 1 : -1;
  if (stretch->second.state == State::Cached) cached_ -= bytes;
  BySize& sizes = by_size(stretch->second.state);
  BySize::node_type entry = sizes.extract({stretch->second.size, stretch->first});
  if (left == 0) {
    stretches_.erase(stretch);
  } else {
    stretch->second.size = entry.value().first = left;
    sizes.insert(std::move(entry));
  }
  return true;
}

// The smallest go first, as the least likely to fit anything. Of the last, only as much goes as must.
void BlockCache::shrink_to(size_t cached) noexcept {
  while (cached_ > cached) {
    const auto [size, start] = *cached_by_size_.begin();
    auto stretch = stretches_.find(start);
    if (const size_t cut = rounded_up(cached_ - cached, kHugePage); cut < size && unmap_top(stretch, cut)) return;
    cached_ -= size;
    stretch->second.spare = cached_by_size_.extract(cached_by_size_.begin());
    stretch = set_unused(stretch, State::Vacant);
    if (!unmap_top(stretch, stretch->second.size)) madvise(as_pointer(start), size, MADV_DONTNEED);
  }
}

void BlockCache::give_all_back() noexcept {
  shrink_to(0);
  // The largest first. Once one must stay, nearly all the rest must too.
  while (!vacant_by_size_.empty()) {
    const auto [size, start] = *vacant_by_size_.rbegin();
    if (!unmap_top(stretches_.find(start), size)) return;
  }
}

bool BlockCache::trim() noexcept {
  const std::scoped_lock lock(mutex);
  const bool had_any = cached_ > 0;
  give_all_back();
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
