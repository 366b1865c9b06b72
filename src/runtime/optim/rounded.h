// In torch.optim.LBFGS, a number is either a Python float or a tensor of the parameters' dtype, and arithmetic that
// involves a tensor rounds to that dtype. The search amplifies any difference, so this type rounds in the same
// places.
#pragma once

#include <ATen/core/Tensor.h>
#include <ATen/ops/scalar_tensor.h>

#include <cmath>
#include <compare>
#include <functional>

namespace capi::runtime {

class Rounded {
 public:
  Rounded(double exact = 0) : value_(exact) {}
  explicit Rounded(const at::Tensor& number) : value_(number.item<double>()), dtype_(number.scalar_type()) {}

  [[nodiscard]] double value() const { return value_; }
  [[nodiscard]] Rounded abs() const { return {std::abs(value_), dtype_}; }

  // LibTorch's square root is not always the correctly rounded one.
  [[nodiscard]] Rounded sqrt() const {
    return Rounded(at::scalar_tensor(value_, dtype_.value_or(at::kDouble)).sqrt());
  }

  friend Rounded operator+(Rounded a, Rounded b) { return combine(a, b, std::plus()); }
  friend Rounded operator-(Rounded a, Rounded b) { return combine(a, b, std::minus()); }
  friend Rounded operator*(Rounded a, Rounded b) { return combine(a, b, std::multiplies()); }

  // Python divides a float by a tensor by multiplying with the reciprocal.
  friend Rounded operator/(Rounded a, Rounded b) {
    return !a.dtype_ && b.dtype_ ? Rounded(1 / b.value_, b.dtype_) * a : combine(a, b, std::divides());
  }

  friend std::partial_ordering operator<=>(Rounded a, Rounded b) {
    const Dtype dtype = a.dtype_ ? a.dtype_ : b.dtype_;
    return Rounded(a.value_, dtype).value_ <=> Rounded(b.value_, dtype).value_;
  }

 private:
  using Dtype = std::optional<at::ScalarType>;  // none for a Python float

  Rounded(double exact, Dtype dtype) : value_(exact), dtype_(dtype) {
    if (dtype == at::kFloat) value_ = static_cast<float>(exact);
    if (dtype == at::kHalf) value_ = at::Half(static_cast<float>(exact));
    if (dtype == at::kBFloat16) value_ = at::BFloat16(static_cast<float>(exact));
  }

  template <class Operation>
  static Rounded combine(Rounded a, Rounded b, Operation operation) {
    const Dtype dtype = a.dtype_ ? a.dtype_ : b.dtype_;
    return {operation(Rounded(a.value_, dtype).value_, Rounded(b.value_, dtype).value_), dtype};
  }

  double value_;
  Dtype dtype_;
};

}  // namespace capi::runtime
