#pragma once

#include <c10/util/intrusive_ptr.h>

#include <mutex>

#include "runtime/device/toolkit.h"

namespace capi::runtime {

class CudaGraph : public c10::intrusive_ptr_target {
 public:
  std::mutex mutex;
  std::unique_ptr<Recording> capture;  // nullptr once it has failed

  // While it captures: its stream mode, and a reference to itself, since only its own thread can end a capture.
  int64_t mode = 0;
  c10::intrusive_ptr<CudaGraph> capturing;
};

}  // namespace capi::runtime
