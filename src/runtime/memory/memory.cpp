#include "declared/memory/memory.h"

#include <c10/core/CachingDeviceAllocator.h>

#include "runtime/base/devices.h"
#include "runtime/memory/cpu_allocator.h"
#include "runtime/memory/cpu_bytes.h"

namespace capi::runtime {
namespace {

bool is_counted_cpu(std::optional<at::Device> device) {
  if (device && !device->is_cpu()) return false;
  need_our_cpu_allocator();
  return true;
}

// An accelerator's own allocator keeps its figures. There are none until the device has been used.
struct Accelerator {
  c10::DeviceAllocator* allocator = nullptr;
  c10::DeviceIndex index = 0;

  explicit Accelerator(at::Device device) {
    if (device.is_meta()) return;
    index = possible_device(device, "device").index();
    if (c10::getDeviceAllocator(device.type())->initialized()) allocator = c10::getDeviceAllocator(device.type());
  }

  [[nodiscard]] c10::CachingAllocator::Stat bytes() const {
    if (allocator == nullptr) return {};
    return allocator->getDeviceStats(index)
        .allocated_bytes[static_cast<size_t>(c10::CachingAllocator::StatType::AGGREGATE)];
  }
};

}  // namespace

int64_t memory_live_bytes(std::optional<at::Device> device) {
  return is_counted_cpu(device) ? cpu_live_bytes() : Accelerator(device.value_or(at::kCPU)).bytes().current;
}

int64_t memory_peak_bytes(std::optional<at::Device> device) {
  return is_counted_cpu(device) ? cpu_peak_bytes() : Accelerator(device.value_or(at::kCPU)).bytes().peak;
}

void memory_reset_peak(std::optional<at::Device> device) {
  if (is_counted_cpu(device)) {
    reset_cpu_peak();
  } else if (const Accelerator accelerator(device.value_or(at::kCPU)); accelerator.allocator != nullptr) {
    accelerator.allocator->resetPeakStats(accelerator.index);
  }
}

}  // namespace capi::runtime
