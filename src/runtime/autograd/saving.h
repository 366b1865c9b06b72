// Deciding what becomes of the tensors that autograd saves for the backward pass.
#pragma once

#include <torch/csrc/autograd/saved_variable_hooks.h>

#include <functional>
#include <memory>

#include "runtime/base/thread_modes.h"

namespace capi::runtime {

// While it lives, each tensor that this thread saves is given to new hooks from `make`. With none, it is saved as
// usual.
class SavingWith {
 public:
  using MakeHooks = std::function<std::unique_ptr<torch::autograd::SavedVariableHooks>()>;

  explicit SavingWith(MakeHooks make);
  SavingWith(const SavingWith&) = delete;
  SavingWith& operator=(const SavingWith&) = delete;
  ~SavingWith();

 private:
  ContextPin pin_;
  MakeHooks make_;
  const MakeHooks* outer_;
};

}  // namespace capi::runtime
