#include "runtime/base/capturing.h"

#include <optional>

#include "runtime/base/refusals.h"

namespace capi::runtime {
namespace {

// Touched only on a thread that captures. Empty if this one never has.
std::optional<c10::weak_intrusive_ptr<Recorder>>& last_recorder() {
  thread_local std::optional<c10::weak_intrusive_ptr<Recorder>> recorder;
  return recorder;
}

}  // namespace

void set_recorder_of_this_thread(const c10::intrusive_ptr<Recorder>& recorder) {
  last_recorder().emplace(recorder);
  c10::impl::tls_set_dispatch_key_included(kCaptureKey, static_cast<bool>(recorder));
}

c10::intrusive_ptr<Recorder> recorder_of_this_thread() {
  if (!c10::impl::tls_is_dispatch_key_included(kCaptureKey)) return nullptr;
  const std::optional<c10::weak_intrusive_ptr<Recorder>>& last = last_recorder();
  if (!last) throw Unsupported("this work belongs to a capture that began on another thread");
  c10::intrusive_ptr<Recorder> recorder = last->lock();
  if (!recorder) set_recorder_of_this_thread(nullptr);
  return recorder;
}

void before_reading_memory(const c10::Storage& storage) {
  if (const auto recorder = recorder_of_this_thread()) recorder->check_access(storage, false);
}

void before_lending_memory(const c10::Storage& storage) {
  if (const auto recorder = recorder_of_this_thread()) recorder->check_access(storage, true);
}

void refuse_in_a_capture(const char* what) {
  if (recorder_of_this_thread())
    throw Unsupported(std::string(what) + " cannot be part of a capture; call capture_end first");
}

}  // namespace capi::runtime
