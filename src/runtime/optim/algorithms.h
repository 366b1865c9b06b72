// The optimization algorithms: what each can be told, what it remembers, and how it updates.
#pragma once

#include <ATen/core/Tensor.h>

#include <array>
#include <map>
#include <span>
#include <string_view>
#include <vector>

namespace capi::runtime {

// By name. A flag is 0 or 1.
using Options = std::map<std::string_view, double>;

// A tensor that an algorithm keeps for each parameter, under the name that PyTorch has for it.
struct StateSlot {
  std::string_view name{};
  std::string_view only_with{};  // it is made once this option is not 0; at the first step if there is none
  std::string_view starts_at{};  // the option that it is filled with; 0 if there is none

  [[nodiscard]] bool counts_steps() const { return name == "step"; }  // the others have the parameter's sizes
};

inline constexpr size_t kMostSlots = 4;
using ParamState = std::array<at::Tensor, kMostSlots>;  // in the order of the slots; undefined until made

// Parameters of one device and one real dtype. Each lies in memory with no gaps, and has the same strides as its
// gradient and its state, which the fused kernels take on trust.
struct Batch {
  std::vector<at::Tensor> params;
  std::vector<at::Tensor> grads;
  std::array<std::vector<at::Tensor>, kMostSlots> state;  // empty for a slot that is not in use
  bool state_is_new = false;
};

struct Algorithm {
  std::string_view name;
  std::span<const StateSlot> slots;
  void (*update)(const Options& options, const Batch& batch);

  // For one parameter whose gradient is sparse; null where PyTorch refuses those too.
  void (*update_sparse)(const Options& options, const Batch& one);
};

extern const Algorithm kSgd;
extern const Algorithm kAdam;
extern const Algorithm kAdamW;
extern const Algorithm kRmsProp;
extern const Algorithm kAdagrad;
extern const Algorithm kLbfgs;  // only a name, since lbfgs.h has its state and its step

}  // namespace capi::runtime
