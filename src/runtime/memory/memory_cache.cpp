#include "declared/memory/memory_cache.h"

#include "runtime/base/refusals.h"
#include "runtime/memory/block_cache.h"
#include "runtime/memory/cpu_allocator.h"
#include "runtime/memory/pinned.h"

namespace capi::runtime {

void memory_cache_set_enabled(bool enabled) {
  if (enabled) need_our_cpu_allocator();
  set_caching(enabled);
}

bool memory_cache_enabled() { return is_caching() && cpu_allocator_is_ours(); }

void memory_cache_set_limit(int64_t bytes) {
  if (bytes < 0) throw InvalidArgument("bytes", "is negative");
  block_cache().set_limit(static_cast<size_t>(bytes));
}

int64_t memory_cache_limit() { return static_cast<int64_t>(block_cache().limit()); }

void memory_cache_trim() {
  trim_caches();
  trim_pinned_cache();
}

std::tuple<std::vector<std::string>, std::vector<int64_t>> memory_cache_stats() {
  const BlockCache::Figures figures = block_cache().figures();
  return {{"used_bytes", "cached_bytes", "hits", "misses"},
          {figures.used_bytes, figures.cached_bytes, figures.hits, figures.misses}};
}

}  // namespace capi::runtime
