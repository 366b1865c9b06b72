// Tensors and a small network through the managed layer, for the CPU's benchmarks and the GPU's.
#pragma once

#include <utility>
#include <vector>

#include "measure.h"

using Sizes = std::vector<int64_t>;

// As assignment does in C++: the call's result takes the place of the old tensor, which is released.
class Variable {
 public:
  Variable() = default;
  Variable(const Variable&) = delete;
  ~Variable() { capi_m_release(handle_); }
  operator capi_m_tensor() const { return handle_; }

  template <class Function, class... Arguments>
  void set(Function function, const Arguments&... arguments) {
    capi_m_tensor result = nullptr;
    check(function(arguments..., &result));
    capi_m_release(std::exchange(handle_, result));
  }

  [[nodiscard]] double item() const {
    capi_scalar value{};
    check(capi_m_tensor_item(handle_, &value));
    return value.real;
  }

 private:
  capi_m_tensor handle_ = nullptr;
};

inline capi_m_tensor uniform(const Sizes& sizes, const capi_options& options = {}) {
  capi_m_tensor made = nullptr;
  check(capi_m_rand_lo(sizes.data(), std::ssize(sizes), &options, &made));
  return made;
}

inline capi_m_tensor parameter(const Sizes& sizes, const capi_options& options = {}) {
  capi_m_tensor made = nullptr;
  check(capi_m_empty_lo(sizes.data(), std::ssize(sizes), &options, &made));
  check(capi_m_tensor_uniform__dd(made, -0.05, 0.05, nullptr));
  check(capi_m_tensor_set_requires_grad(made, true));
  return made;
}

// 784-512-512-10, with a batch of 128 and Adam.
class Network {
 public:
  explicit Network(const capi_options& options = {}) : inputs_(uniform({128, 784}, options)) {
    const int64_t count = 128;
    check(capi_m_randint_llo(10, &count, 1, &options, &classes_));
    for (const Sizes& sizes : {Sizes{512, 784}, {512}, {512, 512}, {512}, {10, 512}, {10}})
      params_.push_back(parameter(sizes, options));
    check(capi_m_optimizer_new_adam(params_.data(), std::ssize(params_), 1e-5, 0.9, 0.999, 1e-8, 0, false, &adam_));
  }

  // Leaves the loss in `x`.
  void step(Variable& x) const {
    x.set(capi_m_linear_ttt, inputs_, params_[0], params_[1]);
    for (const size_t first : {2, 4}) {
      x.set(capi_m_relu_t, x);
      x.set(capi_m_linear_ttt, x, params_[first], params_[first + 1]);
    }
    x.set(capi_m_cross_entropy_loss_tt, x, classes_);
    check(capi_m_optimizer_zero_grad(adam_, true));
    check(capi_m_tensor_backward(x, nullptr, nullptr, false));
    check(capi_m_optimizer_step(adam_));
  }

 private:
  capi_m_tensor inputs_;
  capi_m_tensor classes_ = nullptr;
  std::vector<capi_m_tensor> params_;
  capi_m_optimizer adam_ = nullptr;
};
