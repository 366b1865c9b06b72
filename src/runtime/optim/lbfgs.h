// L-BFGS treats all parameters as one vector, so its state belongs to the optimizer and not to each of them.
#pragma once

#include <deque>

#include "runtime/base/types.h"
#include "runtime/optim/algorithms.h"
#include "runtime/optim/saved_state.h"

namespace capi::runtime {

// Nothing writes to these tensors, so a copy of the state is a snapshot. The comments give PyTorch's names.
struct LbfgsState {
  struct Correction {
    at::Tensor grad_change;  // old_dirs
    at::Tensor step;         // old_stps
    at::Tensor weight;       // ro
  };

  int64_t evaluations = 0;  // func_evals
  int64_t iterations = 0;   // n_iter; the rest is there once this is above 0
  at::Tensor direction;     // d
  double step = 0;          // t
  at::Tensor scale;         // H_diag
  at::Tensor last_grad;     // prev_flat_grad
  double last_loss = 0;     // prev_loss
  std::deque<Correction> history;
};

// Gives the first loss. If it throws, the parameters and the state are as they were.
at::Tensor lbfgs_step(at::TensorList params, const Options& options, LbfgsState& state, const LossClosure& closure);

void write_lbfgs_state(const LbfgsState& state, StateWriter& writer);
LbfgsState read_lbfgs_state(at::TensorList params, StateReader& reader);

}  // namespace capi::runtime
