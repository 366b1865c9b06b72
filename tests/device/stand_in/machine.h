// The state of the pretended machine, and the rules that all entry points share.
#pragma once

#include <cuda_runtime_api.h>
#include <sys/types.h>

#include <array>
#include <map>
#include <memory>
#include <mutex>
#include <thread>
#include <tuple>
#include <utility>

#include "device/stand_in/probe.h"

namespace stand_in {

struct Capture {
  uint64_t id;
  std::thread::id thread;
  cudaStreamCaptureMode mode;
  cudaStream_t origin;
  bool spoiled = false;
  size_t nodes = 0;
};

struct Allocation {
  size_t bytes;
  cudaMemoryType type;
  int device;
};

struct Machine {
  std::recursive_mutex mutex;
  pid_t started_in = 0;
  std::array<bool, kDevices> contexts{};
  std::map<const char*, Allocation> allocations;
  std::map<cudaStream_t, std::shared_ptr<Capture>> captures;  // with the streams that have joined one
  std::vector<Call> calls;
  int live_graphs = 0;
  bool busy = false;
  uintptr_t last_handle = 0x10000;
};

struct ThisThread {
  int device = 0;
  cudaError_t last_error = cudaSuccess;
  cudaStreamCaptureMode capture_mode = cudaStreamCaptureModeGlobal;
};

Machine& machine();
ThisThread& this_thread();

template <class Handle>
Handle new_handle() {
  const std::scoped_lock lock(machine().mutex);
  return reinterpret_cast<Handle>(machine().last_handle += 64);  // NOLINT(performance-no-int-to-ptr)
}

// nullptr unless the stream is capturing.
Capture* capture_of(cudaStream_t stream);

void note(const char* name, cudaStream_t stream = nullptr, const void* other = nullptr);

// Queues one piece of work, or adds it to the stream's capture.
cudaError_t queue(const char* name, cudaStream_t stream);

// What a call requires of the process. Each includes those before it.
enum class Needs {
  Driver,     // it starts the driver, and fails in a child that was forked after that
  Context,    // it creates a context on the current device
  NoCapture,  // it is one of those that fail during a capture, and spoil it
};

cudaError_t provide(Needs needs);

// The body of an entry point of the runtime, which returns an error or nothing.
template <class Body>
cudaError_t enter(Needs needs, Body body) {
  const std::scoped_lock lock(machine().mutex);
  cudaError_t error = provide(needs);
  if constexpr (std::is_void_v<decltype(body())>) {
    if (error == cudaSuccess) body();
  } else {
    if (error == cudaSuccess) error = body();
  }
  if (error != cudaSuccess && error != cudaErrorNotReady) this_thread().last_error = error;
  return error;
}

}  // namespace stand_in
