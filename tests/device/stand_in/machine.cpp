#include "device/stand_in/machine.h"

#include <unistd.h>

#include <algorithm>
#include <utility>

namespace stand_in {
namespace {

// As the documentation of cudaThreadExchangeStreamCaptureMode has it.
bool forbids_unsafe_calls(const Capture& capture) {
  const cudaStreamCaptureMode mine = this_thread().capture_mode;
  if (mine == cudaStreamCaptureModeRelaxed || capture.mode == cudaStreamCaptureModeRelaxed) return false;
  return capture.thread == std::this_thread::get_id() ||
         (mine == cudaStreamCaptureModeGlobal && capture.mode == cudaStreamCaptureModeGlobal);
}

int64_t bytes_of(cudaMemoryType type, int device) {
  const std::scoped_lock lock(machine().mutex);
  int64_t bytes = 0;
  for (const auto& [address, one] : machine().allocations) {
    if (one.type == type && (device < 0 || one.device == device)) bytes += static_cast<int64_t>(one.bytes);
  }
  return bytes;
}

template <class Read>
auto locked(Read read) {
  const std::scoped_lock lock(machine().mutex);
  return read(machine());
}

}  // namespace

Machine& machine() {
  static auto* const only = new Machine;  // never destroyed, since LibTorch calls during exit
  return *only;
}

ThisThread& this_thread() {
  thread_local ThisThread state;
  return state;
}

Capture* capture_of(cudaStream_t stream) {
  const auto found = machine().captures.find(stream);
  return found == machine().captures.end() ? nullptr : found->second.get();
}

void note(const char* name, cudaStream_t stream, const void* other) {
  constexpr size_t kMostKept = 100'000;  // a benchmark never takes them
  const std::scoped_lock lock(machine().mutex);
  if (machine().calls.size() == kMostKept) machine().calls.clear();
  machine().calls.push_back({name, this_thread().device, stream, other, capture_of(stream) != nullptr});
}

cudaError_t queue(const char* name, cudaStream_t stream) {
  if (Capture* const capture = capture_of(stream)) {
    if (capture->spoiled) return cudaErrorStreamCaptureInvalidated;
    ++capture->nodes;
  }
  note(name, stream);
  return cudaSuccess;
}

cudaError_t provide(Needs needs) {
  Machine& all = machine();
  if (all.started_in == 0) all.started_in = getpid();
  if (all.started_in != getpid()) return cudaErrorInitializationError;
  if (needs == Needs::Driver) return cudaSuccess;
  all.contexts.at(this_thread().device) = true;
  if (needs == Needs::Context) return cudaSuccess;
  cudaError_t error = cudaSuccess;
  for (const auto& [stream, capture] : all.captures) {
    if (!forbids_unsafe_calls(*capture)) continue;
    capture->spoiled = true;
    error = cudaErrorStreamCaptureUnsupported;
  }
  return error;
}

std::vector<Call> take_calls() {
  return locked([](Machine& all) { return std::exchange(all.calls, {}); });
}

bool driver_has_started() {
  return locked([](const Machine& all) { return all.started_in != 0; });
}

bool has_context(int device) {
  return locked([=](const Machine& all) { return all.contexts.at(device); });
}

int open_captures() {
  return locked([](const Machine& all) { return static_cast<int>(all.captures.size()); });
}

int live_graphs() {
  return locked([](const Machine& all) { return all.live_graphs; });
}

int64_t device_bytes(int device) { return bytes_of(cudaMemoryTypeDevice, device); }

int64_t pinned_bytes() { return bytes_of(cudaMemoryTypeHost, -1); }

void set_busy(bool busy) {
  locked([=](Machine& all) { return all.busy = busy; });
}

}  // namespace stand_in
