// capi_options, taken apart the way that operators want it.
#pragma once

#include <ATen/core/Tensor.h>

#include <optional>

#include "capi/types.h"

namespace capi {

struct Options {
  std::optional<c10::ScalarType> dtype;
  std::optional<c10::Layout> layout;
  std::optional<c10::Device> device;
  std::optional<bool> pin_memory;
  bool requires_grad = false;
  const char* name = nullptr;

  // Applies requires_grad, which the operators themselves do not take, to a new tensor.
  [[nodiscard]] at::Tensor finish(at::Tensor made) const;

  // For an operator that may give back its own argument, which must not be changed.
  void refuse_requires_grad() const;

  operator at::TensorOptions() const;
};

Options to_options(const capi_options* value, const char* name);

}  // namespace capi
