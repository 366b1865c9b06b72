#include <cmath>

#include "checks/checks.h"

namespace capi::checks {

void whole_step(const Argument& step, const Argument& dtype_or_tensor) {
  const c10::IValue& result = dtype_or_tensor.value;
  if (!step.value.isDouble() || dtype_or_tensor.is_none()) return;
  const double given = step.value.toDouble();
  if ((result.isTensor() ? result.toTensor().scalar_type() : result.toScalarType()) == at::kLong && given != 0 &&
      std::abs(given) < 1) {
    step.refuse("is ", given, ", but for int64 its size must be at least 1");
  }
}

// The kernel rounds from + 1 to the dtype and converts it back, which overflows from here on.
void random_bound(const Argument& from, const Argument& self) {
  const at::Tensor* const given = self.tensor();
  if (given == nullptr || !given->is_floating_point()) return;
  const int digits = given->scalar_type() == at::kDouble ? 53 : given->scalar_type() == at::kFloat ? 24 : 8;
  at_most(from, INT64_MAX - (int64_t{1} << (62 - digits)) - 1);
}

void whole_beta(const Argument& beta, const Argument& grad_output, const Argument& self, const Argument& target) {
  for (const Argument* operand : {&grad_output, &self, &target}) {
    const at::Tensor* const given = operand->tensor();
    if (given == nullptr || !at::isIntegralType(given->scalar_type(), /*includeBool=*/true)) return;
  }
  if (const double given = beta.value.toDouble(); std::isnan(given) || given < 1 || given >= 128) {
    beta.refuse("is ", given, ", but for tensors of integers it must be from 1 to 127");
  }
}

}  // namespace capi::checks
