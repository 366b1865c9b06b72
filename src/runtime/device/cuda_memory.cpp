#include "declared/device/cuda_memory.h"

#include <c10/core/CachingDeviceAllocator.h>

#include <cmath>

#include "process/cuda_presence.h"
#include "runtime/base/devices.h"
#include "runtime/base/gpu_capture.h"
#include "runtime/base/refusals.h"
#include "runtime/device/toolkit.h"
#include "runtime/memory/pinned.h"

namespace capi::runtime {
namespace {

using c10::CachingAllocator::Stat;
using c10::CachingAllocator::StatArray;
using c10::CachingAllocator::StatType;

struct Figures {
  std::vector<std::string> names;
  std::vector<int64_t> values;

  void add(const std::string& name, int64_t value) {
    names.push_back(name);
    values.push_back(value);
  }

  void add(const std::string& name, const Stat& stat) {
    add(name + ".current", stat.current);
    add(name + ".peak", stat.peak);
    add(name + ".allocated", stat.allocated);
    add(name + ".freed", stat.freed);
  }

  void add(const std::string& name, const StatArray& pools) {
    add(name + ".all", pools[static_cast<size_t>(StatType::AGGREGATE)]);
    add(name + ".small_pool", pools[static_cast<size_t>(StatType::SMALL_POOL)]);
    add(name + ".large_pool", pools[static_cast<size_t>(StatType::LARGE_POOL)]);
  }
};

}  // namespace

std::tuple<std::vector<std::string>, std::vector<int64_t>> cuda_memory_stats(std::optional<int64_t> index) {
  const at::Device device = started_gpu(index);
  const auto stats = c10::getDeviceAllocator(at::kCUDA)->getDeviceStats(device.index());
  Figures figures;
#define CAPI_FIGURE(field) figures.add(#field, stats.field)
  CAPI_FIGURE(allocation);
  CAPI_FIGURE(segment);
  CAPI_FIGURE(active);
  CAPI_FIGURE(inactive_split);
  CAPI_FIGURE(allocated_bytes);
  CAPI_FIGURE(reserved_bytes);
  CAPI_FIGURE(active_bytes);
  CAPI_FIGURE(inactive_split_bytes);
  CAPI_FIGURE(requested_bytes);
  CAPI_FIGURE(oversize_allocations);
  CAPI_FIGURE(oversize_segments);
  CAPI_FIGURE(num_alloc_retries);
  CAPI_FIGURE(num_ooms);
  CAPI_FIGURE(num_sync_all_streams);
  CAPI_FIGURE(num_device_alloc);
  CAPI_FIGURE(num_device_free);
  CAPI_FIGURE(max_split_size);
#undef CAPI_FIGURE
  return {std::move(figures.names), std::move(figures.values)};
}

std::tuple<int64_t, int64_t> cuda_memory_info(std::optional<int64_t> index) {
  const at::Device device = started_gpu(index);
  const auto [free_bytes, total_bytes] = c10::getDeviceAllocator(at::kCUDA)->getMemoryInfo(device.index());
  return {free_bytes, total_bytes};
}

void cuda_memory_trim() {
  need_possible_cuda();
  if (!gpus_have_started() || gpu_capture_is_in_progress()) return;
  need_cuda();
  c10::getDeviceAllocator(at::kCUDA)->emptyCache();
  trim_pinned_cache();
}

void cuda_memory_set_fraction(std::optional<int64_t> index, double fraction) {
  const Toolkit& cuda = toolkit();
  if (std::isnan(fraction) || fraction < 0 || fraction > 1)
    throw InvalidArgument("fraction", "is ", fraction, ", not from 0 to 1");
  cuda.set_memory_fraction(started_gpu(index), fraction);
}

}  // namespace capi::runtime
