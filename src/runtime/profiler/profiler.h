#pragma once

#include <c10/util/intrusive_ptr.h>

#include <mutex>
#include <optional>
#include <string>
#include <vector>

namespace capi::runtime {

// What LibTorch recorded. Times are in nanoseconds from the start.
struct ProfiledEvent {
  enum class Kind : uint8_t { Operator, Range, Memory, DeviceCall, Kernel };

  Kind kind;
  std::string name;
  int64_t start;
  int64_t end;
  int64_t lane;          // its thread, or for a kernel its stream
  int device;            // the GPU of a kernel or of memory; -1 for the CPU
  int64_t bytes;         // negative where memory is freed
  uint64_t id;           // of an operator or range
  uint64_t launched_by;  // for a kernel, that id
  std::optional<std::vector<std::vector<int64_t>>> shapes{};
  std::vector<std::string> dtypes{};
};

class Profiler : public c10::intrusive_ptr_target {
 public:
  ~Profiler() override;

  // Sorted by their start, the longer first. Throws InvalidArgument until profiler_end has succeeded.
  const std::vector<ProfiledEvent>& events();

  std::mutex mutex;
  int64_t mode = 0;  // until profiler_end
  std::optional<std::vector<ProfiledEvent>> recorded;
};

}  // namespace capi::runtime
