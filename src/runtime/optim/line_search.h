// Finds a step that meets the strong Wolfe conditions: algorithms 3.5 and 3.6 of Nocedal and Wright's "Numerical
// Optimization", with the constants and safeguards that PyTorch uses.
#pragma once

#include <functional>

#include "runtime/optim/rounded.h"

namespace capi::runtime {

// The loss at one step along the direction.
struct Probe {
  Rounded step;
  Rounded loss;
  at::Tensor grad;
  Rounded slope;
};

// `start` is at the step 0. It makes one probe at `first_step`, and then at most `budget` more.
Probe strong_wolfe(const std::function<Probe(Rounded step)>& probe, const Probe& start, Rounded first_step,
                   Rounded direction_norm, int64_t budget);

}  // namespace capi::runtime
