// What a test can ask of the stand-in for the CUDA runtime, which docs/development/testing.md describes.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace stand_in {

inline constexpr int kDevices = 2;
inline constexpr int64_t kDeviceBytes = int64_t{80} << 30;

// A call that queued work, ordered streams, or went to NCCL. Any kernel or cuBLAS call is named "launch".
struct Call {
  std::string name;
  int device;          // the calling thread's current one
  const void* stream;  // nullptr for the default stream, and where there is none
  const void* other;   // for a wait, the stream on which the event was recorded
  bool captured;
};

// The calls since the last time that this was asked.
std::vector<Call> take_calls();

bool driver_has_started();
bool has_context(int device);
int open_captures();
int live_graphs();
int64_t device_bytes(int device);
int64_t pinned_bytes();

// While it is set, no event or stream finishes.
void set_busy(bool busy);

}  // namespace stand_in
