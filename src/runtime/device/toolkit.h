// What c10's device-neutral interfaces cannot do. It needs the CUDA Toolkit's headers and LibTorch's CUDA
// libraries, so a plug-in provides it, and the library itself works with a CPU build of LibTorch too.
#pragma once

#include <ATen/core/Generator.h>
#include <c10/core/Stream.h>

#include <chrono>
#include <memory>
#include <string>

namespace c10d {
class Backend;
class Store;
}  // namespace c10d

namespace capi::runtime {

struct GpuProperties {
  std::string name;
  int major_version;
  int minor_version;
};

// Only the thread that began one may end or abandon it, and must do one of the two.
class Recording {
 public:
  virtual ~Recording() = default;
  virtual void end() = 0;
  virtual void abandon() noexcept = 0;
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
  // On the current stream. The work may draw from those generators, and from the default one.
  virtual std::unique_ptr<Recording> begin_capture(std::vector<at::Generator> generators) const = 0;

  virtual bool has_nccl() const = 0;
  // On the current GPU. It returns once it is connected to all ranks.
  virtual c10::intrusive_ptr<c10d::Backend> connect_nccl(const c10::intrusive_ptr<c10d::Store>& store, int rank,
                                                         int size, std::chrono::milliseconds timeout) const = 0;
};

// The plug-in's one export, capi_cuda_toolkit. These classes may change in any release, so it gives nullptr unless
// it was built for both of those.
using ToolkitEntry = const Toolkit*(const char* library_version, const char* libtorch_version);

// nullptr if the plug-in cannot be loaded.
const Toolkit* toolkit_if_any();

// Throws Unsupported, with all that is missing, unless there are both the plug-in and a GPU.
const Toolkit& toolkit();

}  // namespace capi::runtime
