// For the functions that reach a tensor's values without the dispatcher, which a capture would therefore not see.
#pragma once

#include <c10/core/Storage.h>
#include <c10/core/impl/LocalDispatchKeySet.h>
#include <c10/util/intrusive_ptr.h>

namespace capi::runtime {

// Set on a thread that captures. LibTorch reserves it for another library, and it comes before autograd and
// autocast.
inline constexpr c10::DispatchKey kCaptureKey = c10::DispatchKey::DeferredInit;

class Recorder : public c10::intrusive_ptr_target {
 public:
  // Throws Unsupported if the capture would go wrong.
  virtual void check_access(const c10::Storage& storage, bool may_write) = 0;
};

// The thread holds its recorder weakly, so that releasing a capture abandons it.
void set_recorder_of_this_thread(const c10::intrusive_ptr<Recorder>& recorder);

// nullptr unless the thread is capturing.
c10::intrusive_ptr<Recorder> recorder_of_this_thread();

void before_reading_memory(const c10::Storage& storage);
void before_lending_memory(const c10::Storage& storage);

// `what` begins a sentence.
void refuse_in_a_capture(const char* what);

}  // namespace capi::runtime
