// What c10's device-neutral interfaces cannot do, and so needs the CUDA Toolkit's headers.
#pragma once

#include <c10/core/Stream.h>

#include <memory>
#include <string>

namespace capi::runtime {

struct GpuProperties {
  std::string name;
  int major_version;
  int minor_version;
};

class Recording {
 public:
  virtual ~Recording() = default;
  virtual void end() = 0;
  virtual void replay() = 0;
};

// Each device is a started GPU.
class Toolkit {
 public:
  virtual ~Toolkit() = default;
  virtual GpuProperties properties(at::Device device) const = 0;
  virtual void set_memory_fraction(at::Device device, double fraction) const = 0;
  virtual at::Stream from_native(void* stream, at::Device device) const = 0;
  virtual void* to_native(at::Stream stream) const = 0;
  // On the current stream.
  virtual std::unique_ptr<Recording> begin_capture() const = 0;
};

// nullptr in a build without it.
const Toolkit* toolkit_if_any();

// Throws Unsupported, with all that is missing, unless there are both the toolkit and a GPU.
const Toolkit& toolkit();

}  // namespace capi::runtime
