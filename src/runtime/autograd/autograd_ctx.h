#pragma once

#include <ATen/core/Tensor.h>

#include <vector>

namespace capi::runtime {

// What one call of a custom function's forward or backward is told, and what it answers. The host may keep a handle
// to it, so it refers to nothing once that call has returned.
class AutogradCtx : public c10::intrusive_ptr_target {
 public:
  enum class Phase : uint8_t { Forward, Backward, Ended };

  struct Contents {
    Phase phase = Phase::Ended;
    std::vector<bool> needs_input_grad{};
    std::vector<at::Tensor> saved{};
    std::vector<at::Tensor> dirty{};
    std::vector<at::Tensor> non_differentiable{};
    bool materialize_grads = true;
  };

  Contents contents;
};

}  // namespace capi::runtime
