#pragma once

#include <c10/util/intrusive_ptr.h>

#include <mutex>

#include "runtime/device/toolkit.h"

namespace capi::runtime {

class CudaGraph : public c10::intrusive_ptr_target {
 public:
  ~CudaGraph() override;

  std::mutex mutex;
  int64_t mode = 0;                      // its stream mode, until cuda_graph_end
  std::shared_ptr<Recording> recording;  // after that, unless the capture failed
};

}  // namespace capi::runtime
