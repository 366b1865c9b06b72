// The compiled code of an AOTInductor model reads each input's memory as if it were what the model was exported
// for.
#pragma once

#include <ATen/core/Tensor.h>

#include <vector>

#include "runtime/models/aoti_inputs.h"

namespace capi::runtime {

// Refuses inputs that are not as expected, and copies those that differ only in how they lie in memory.
class AotiArguments {
 public:
  AotiArguments(at::TensorList inputs, const std::optional<std::vector<ExpectedInput>>& expected);

  [[nodiscard]] const std::vector<at::Tensor>& tensors() const { return tensors_; }

  // Passes on to the inputs what the model wrote to their copies.
  void write_back() const;

 private:
  struct Copy {
    at::Tensor input;
    at::Tensor copy;
    at::Tensor bytes_before;
  };

  std::vector<at::Tensor> tensors_;
  std::vector<Copy> copies_;
};

}  // namespace capi::runtime
