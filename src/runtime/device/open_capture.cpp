#include "runtime/device/open_capture.h"

#include <c10/util/ScopeExit.h>

#include <map>
#include <mutex>

#include "declared/base/mode_stack.h"
#include "declared/device/cuda.h"
#include "declared/device/cuda_memory.h"
#include "declared/device/device_modes.h"
#include "declared/device/stream.h"
#include "runtime/base/errand.h"
#include "runtime/base/gpu_capture.h"
#include "runtime/base/refusals.h"
#include "runtime/base/thread_modes.h"
#include "runtime/device/gpu_random.h"

namespace capi::runtime {
namespace {

struct Captures {
  std::recursive_mutex mutex;
  int64_t mode = 0;  // of the open capture
  std::unique_ptr<Recording> recording;
  bool is_unwanted = false;
  std::map<int64_t, bool> modes;  // the stream modes that are still open, and whether each is unwanted
  std::map<at::DeviceIndex, at::Stream> streams;
};

Captures& captures() {
  static auto* const all = new Captures;  // never destroyed, so that it serves during exit
  return *all;
}

// The default stream cannot be captured. One other serves each time, because cuBLAS keeps a workspace for every stream
// that it has run on.
at::Stream stream_to_capture() {
  const at::Stream current = stream_current(at::kCUDA);
  if (current != stream_default(at::kCUDA)) return current;
  std::map<at::DeviceIndex, at::Stream>& streams = captures().streams;
  if (!streams.contains(current.device_index())) streams.emplace(current.device_index(), stream_new(at::kCUDA, false));
  return streams.at(current.device_index());
}

std::unique_ptr<Recording> take_recording() {
  const std::scoped_lock lock(captures().mutex);
  captures().mode = 0;
  captures().is_unwanted = false;
  return std::move(captures().recording);
}

void run_errand() noexcept;

void update_errand() {
  const Captures& all = captures();
  const bool is_needed = all.is_unwanted || std::ranges::any_of(all.modes, [](auto mode) { return mode.second; });
  errand = is_needed ? run_errand : nullptr;
}

void stop_if_unwanted() noexcept {
  std::unique_lock lock(captures().mutex);
  const bool stops = captures().is_unwanted && this_thread_captures_a_gpu();
  std::unique_ptr<Recording> recording = stops ? take_recording() : nullptr;
  update_errand();
  lock.unlock();
  if (!recording) return;
  recording->abandon();
  recording.reset();
  finish_gpu_capture();
}

void run_errand() noexcept {
  stop_if_unwanted();
  const std::scoped_lock lock(captures().mutex);
  std::map<int64_t, bool>& modes = captures().modes;
  for (auto next = modes.begin(); next != modes.end();) {
    const auto [mode, is_unwanted] = *next++;  // withdrawing the mode erases its entry
    if (is_unwanted) withdraw_mode(mode);
  }
}

void give_up(int64_t mode) {
  const std::scoped_lock lock(captures().mutex);
  if (captures().mode == mode) captures().is_unwanted = true;
  if (captures().modes.contains(mode)) captures().modes[mode] = true;
}

// A stream mode holds one. The mode may also end with a callback or a context.
struct ModeEnd {
  int64_t mode;

  ~ModeEnd() {
    std::unique_lock lock(captures().mutex);
    give_up(mode);
    captures().modes.erase(mode);
    lock.unlock();
    stop_if_unwanted();
  }
};

struct ThreadEnd {
  ~ThreadEnd() {
    if (this_thread_captures_a_gpu()) abandon_open_capture(captures().mode);
  }
};

}  // namespace

int64_t begin_open_capture() {
  const Toolkit& cuda = toolkit();
  const auto refuse = [] { throw Unsupported("another capture is in progress in this process"); };
  if (gpu_capture_is_in_progress()) refuse();
  cuda_synchronize(std::nullopt);  // so that the capture depends on no earlier work
  cuda_memory_trim();              // the graph's memory is apart from the cache, and cannot take from it later
  if (!claim_gpu_capture()) refuse();
  auto unclaim = c10::make_scope_exit(finish_gpu_capture);
  const at::Stream stream = stream_to_capture();
  const int64_t mode = mode_enter_stream(stream);
  auto leave = c10::make_scope_exit([=] { mode_leave(mode); });
  open_modes().back().held = std::shared_ptr<void>(new ModeEnd{mode});
  {
    const std::scoped_lock lock(captures().mutex);
    captures().modes[mode] = false;
    captures().recording = cuda.begin_capture(tracked_generators(stream.device()));
    captures().mode = mode;
  }
  leave.release();
  unclaim.release();
  // Made after the thread-locals of LibTorch and CUDA that a capture uses, so that it is destroyed before them.
  thread_local const ThreadEnd watch;
  return mode;
}

bool capture_is_open(int64_t mode) {
  const std::scoped_lock lock(captures().mutex);
  return captures().mode == mode && !captures().is_unwanted;
}

std::unique_ptr<Recording> end_open_capture() {
  const auto finish = c10::make_scope_exit([] {
    mode_leave(open_modes().back().number);
    finish_gpu_capture();
  });
  std::unique_ptr<Recording> recording = take_recording();
  recording->end();
  return recording;
}

void abandon_open_capture(int64_t mode) noexcept {
  give_up(mode);
  run_errand();
}

}  // namespace capi::runtime
