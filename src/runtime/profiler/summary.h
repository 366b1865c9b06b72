// A profile's totals by operator.
#pragma once

#include <array>
#include <string_view>

#include "runtime/profiler/profiler.h"

namespace capi::runtime {

// After the calls, each quantity has the row's own share and then the total with all that it called.
enum ProfileColumn : uint8_t {
  kCalls,
  kSelfCpuTime,
  kCpuTime,
  kSelfDeviceTime,
  kDeviceTime,
  kSelfCpuBytes,
  kCpuBytes,
  kSelfDeviceBytes,
  kDeviceBytes
};

inline constexpr std::array<std::string_view, 9> kProfileColumns = {
    "calls",     "self_cpu_ns",       "cpu_ns",      "self_device_ns", "device_ns", "self_cpu_bytes",
    "cpu_bytes", "self_device_bytes", "device_bytes"};

struct ProfileRow {
  std::string name;
  std::string shapes;
  std::array<int64_t, kProfileColumns.size()> values{};
};

// The rows with the most in that column come first.
std::vector<ProfileRow> summarize(const std::vector<ProfiledEvent>& events, bool by_shapes, size_t column);

}  // namespace capi::runtime
