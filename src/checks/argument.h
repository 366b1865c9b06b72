#pragma once

#include <ATen/core/Tensor.h>
#include <ATen/core/ivalue.h>

#include <optional>
#include <vector>

#include "runtime/base/refusals.h"
#include "runtime/base/transformed.h"

namespace capi::checks {

// One argument of the call that is being checked.
struct Argument {
  const char* name;
  const c10::IValue& value;

  [[nodiscard]] bool is_none() const { return value.isNone() || (value.isTensor() && !value.toTensor().defined()); }

  // A tensor that has sizes and will reach a kernel; nullptr for None, and for a nested or meta tensor.
  [[nodiscard]] const at::Tensor* tensor() const;

  // A tensor whose values can be read on the CPU with no effect on autograd; undefined for any other.
  [[nodiscard]] at::Tensor values() const;

  // The same for a check of each element alone. Under vmap it has those of all the samples.
  [[nodiscard]] at::Tensor elements() const;

  // Of an integer, a list of them or such a tensor; nothing if they cannot be read.
  [[nodiscard]] std::optional<std::vector<int64_t>> integers() const;

  // The pieces continue "argument 'weight' ...".
  template <class... Pieces>
  [[noreturn]] void refuse(const Pieces&... pieces) const {
    throw runtime::InvalidArgument(name, pieces...);
  }
};

// A figure that one check works out for another. With none, that check is skipped and the kernel decides.
using Figure = std::optional<int64_t>;

}  // namespace capi::checks
