#include "runtime/base/gpu_capture.h"

#include <atomic>
#include <mutex>
#include <thread>
#include <vector>

namespace capi::runtime {
namespace {

std::atomic<std::thread::id> capturing_thread;
std::mutex waiting_mutex;

std::vector<std::shared_ptr<void>>& waiting_objects() {
  static auto* const objects =
      new std::vector<std::shared_ptr<void>>;  // never destroyed, so that it serves at exit
  return *objects;
}

}  // namespace

bool claim_gpu_capture() {
  waiting_objects();
  std::thread::id nobody;
  return capturing_thread.compare_exchange_strong(nobody, std::this_thread::get_id());
}

void finish_gpu_capture() noexcept {
  std::vector<std::shared_ptr<void>> objects;  // they go after the lock does, since a deleter may call us
  const std::scoped_lock lock(waiting_mutex);
  capturing_thread = std::thread::id();
  objects.swap(waiting_objects());
}

bool gpu_capture_is_in_progress() { return capturing_thread.load() != std::thread::id(); }

bool this_thread_captures_a_gpu() { return capturing_thread.load() == std::this_thread::get_id(); }

void release_outside_gpu_capture(std::shared_ptr<void> object) noexcept {
  const std::scoped_lock lock(waiting_mutex);
  try {
    if (object && gpu_capture_is_in_progress()) waiting_objects().push_back(std::move(object));
  } catch (const std::bad_alloc&) {
    return;  // cuda_graph_end will report a capture that this spoils
  }
}

}  // namespace capi::runtime
