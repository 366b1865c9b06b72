#pragma once

#include <c10/core/Stream.h>

#include <optional>

namespace capi::runtime {

// A mode's choice of the current device, and perhaps of its current stream. Backends keep those for each thread.
class Placement {
 public:
  // Both are started, and on one device.
  Placement(at::Device device, std::optional<at::Stream> stream)
      : device_(device), stream_(stream), device_before_(device) {}

  void apply();
  // Goes back to what apply found.
  void undo() const;

 private:
  at::Device device_;
  std::optional<at::Stream> stream_;
  at::Device device_before_;
  std::optional<at::Stream> stream_before_;
};

}  // namespace capi::runtime
