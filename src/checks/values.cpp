#include <ATen/ExpandUtils.h>
#include <ATen/ScalarOps.h>
#include <ATen/TensorOperators.h>
#include <ATen/ops/result_type.h>

#include "checks/checks.h"

namespace capi::checks {
namespace {

bool has_integers(const at::Tensor& tensor) {
  return tensor.defined() && tensor.numel() > 0 && at::isIntegralType(tensor.scalar_type(), /*includeBool=*/false);
}

// A number or a tensor of integers, as the kernel gets it; undefined for anything else.
at::Tensor integer_operand(const Argument& operand) {
  if (operand.value.isInt()) return at::native::wrapped_scalar_tensor(operand.value.toInt());
  const at::Tensor* const given = operand.tensor();
  if (given == nullptr || !has_integers(*given)) return {};
  return given->is_sparse() && given->is_cpu() ? given->_values() : operand.values();
}

// Whether one operand is the lowest integer where the other passes the test. The processor divides narrower
// integers as 32-bit ones, so those cannot overflow.
template <class Test>
bool lowest_meets(const Argument& one, const Argument& other, Test test) {
  const at::Tensor left = integer_operand(one);
  const at::Tensor right = left.defined() ? integer_operand(other) : at::Tensor();
  if (!has_integers(right) || !has_integers(left) || !left.is_signed() || !right.is_signed()) return false;
  const at::ScalarType dtype = at::result_type(left, right);
  if (dtype != at::kLong && dtype != at::kInt) return false;
  const int64_t lowest = dtype == at::kLong ? INT64_MIN : INT32_MIN;
  if (left.to(dtype).min().item<int64_t>() != lowest) return false;
  return (left.to(dtype).eq(lowest) & test(right.to(dtype))).any().template item<bool>();
}

}  // namespace

void indices(const Argument& tensor, int64_t lowest, Figure end) {
  const at::Tensor given = tensor.elements();
  if (!end || !has_integers(given) || !given.is_signed()) return;
  const auto [low, high] = given.aminmax();
  for (const int64_t index : {low.item<int64_t>(), high.item<int64_t>()}) {
    if (index < lowest || index >= *end)
      tensor.refuse("has the index ", index, ", which is outside [", lowest, ", ", *end, ")");
  }
}

void finite(const Argument& tensor) {
  const at::Tensor given = tensor.elements();
  // No kernel that has this check takes a dtype of one byte, and isfinite does not either.
  if (!given.defined() || given.element_size() == 1) return;
  if (given.dim() > 0 && given.size(-1) > 1 && !given.isfinite().all().item<bool>()) {
    tensor.refuse("has a NaN or an infinity, but must be finite");
  }
}

void no_nan(const Argument& tensor) {
  const at::Tensor given = tensor.elements();
  if (given.defined() && given.isnan().any().item<bool>()) tensor.refuse("has a NaN, but must hold numbers");
}

void quotient_fits(const Argument& self, const Argument& other, const Argument& rounding_mode) {
  if (rounding_mode.is_none() || rounding_mode.value.toStringRef() != "trunc") return;
  if (lowest_meets(self, other, [](const at::Tensor& divisor) { return divisor.eq(-1); })) {
    other.refuse("is -1 where ", self.name, " is the lowest integer, but the quotient must fit in the dtype");
  }
}

void multiple_fits(const Argument& self, const Argument& other) {
  if (lowest_meets(self, other, [](const at::Tensor& factor) { return factor.ne(0); })) {
    self.refuse("has the lowest integer, but its multiple must fit in the dtype");
  }
}

void sum_fits(const Argument& counts) {
  const at::Tensor* const given = counts.tensor();
  const int64_t most = given != nullptr && given->scalar_type() == at::kInt ? INT32_MAX : INT64_MAX;
  int64_t sum = 0;
  for (const int64_t each : counts.integers().value_or(std::vector<int64_t>())) {
    if (each > most - sum) counts.refuse("must add up to at most ", most);
    sum += std::max<int64_t>(each, 0);
  }
}

}  // namespace capi::checks
