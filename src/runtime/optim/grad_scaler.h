#pragma once

#include <unordered_map>

#include "runtime/optim/optimizer.h"

namespace capi::runtime {

class GradScaler : public c10::intrusive_ptr_target {
 public:
  // The scale is a float32 in PyTorch too. It stays on the host, which must wait for each verdict anyway.
  struct Settings {
    float scale;
    double growth_factor;
    double backoff_factor;
    int64_t growth_interval;
    int64_t good_iterations;
  };

  // An optimizer whose gradients have been unscaled in this iteration.
  struct Seen {
    c10::intrusive_ptr<Optimizer> optimizer;
    bool all_finite;
    bool stepped;
  };

  explicit GradScaler(const Settings& initial) : settings(initial) {}

  Settings settings;
  std::unordered_map<const Optimizer*, Seen> seen;
};

}  // namespace capi::runtime
