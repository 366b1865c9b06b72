#include <array>
#include <utility>
#include <vector>

#include "measure.h"
#include "workloads.h"

namespace {

using Sizes = std::vector<int64_t>;

// As assignment does in C++: the call's result takes the place of the old tensor, which is released.
class Variable {
 public:
  explicit Variable(capi_m_tensor start = nullptr) {
    check(capi_m_duplicate(start, reinterpret_cast<void**>(&handle_)));
  }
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

capi_m_tensor uniform(const Sizes& sizes) {
  capi_m_tensor made = nullptr;
  check(capi_m_rand_l(sizes.data(), std::ssize(sizes), &made));
  return made;
}

capi_m_tensor parameter(const Sizes& sizes) {
  capi_m_tensor made = nullptr;
  check(capi_m_empty_l(sizes.data(), std::ssize(sizes), &made));
  check(capi_m_tensor_uniform__dd(made, -0.05, 0.05, nullptr));
  check(capi_m_tensor_set_requires_grad(made, true));
  return made;
}

}  // namespace

Step convolutions(int64_t (*batch)(int64_t turn)) {
  check(capi_manual_seed(0));
  const auto images = uniform({64, 3, 64, 64});
  const std::array params = {parameter({32, 3, 3, 3}),  parameter({32}), parameter({32}),
                             parameter({32, 32, 3, 3}), parameter({32}), parameter({32})};
  return [=](int64_t turn) {
    const int64_t ones[] = {1, 1};
    Variable x(images);
    x.set(capi_m_narrow_tlll, x, 0, 0, batch(turn));
    for (const size_t first : {0, 3}) {
      x.set(capi_m_conv2d_tttll, x, params[first], nullptr, ones, 2, ones, 2);
      x.set(capi_m_batch_norm_tttttbddb, x, params[first + 1], params[first + 2], nullptr, nullptr, true, 0.1, 1e-5,
            false);
      x.set(capi_m_relu_t, x);
    }
    x.set(capi_m_mean_t, x);
    check(capi_m_tensor_backward(x, nullptr, nullptr, false));
    x.set(capi_m_tensor_grad, params[0]);
    x.set(capi_m_sum_t, x);
    return x.item();
  };
}

Step pointwise() {
  check(capi_manual_seed(0));
  return [x = uniform({kPointwiseCount})](int64_t /*turn*/) {
    Variable y(x);
    y.set(capi_m_mul_tt, x, x);
    y.set(capi_m_add_tt, y, x);
    y.set(capi_m_relu_t, y);
    y.set(capi_m_sqrt_t, y);
    y.set(capi_m_sub_tt, y, x);
    y.set(capi_m_select_tll, y, 0, kPointwiseCount - 1);
    return y.item();
  };
}

Step adam() {
  check(capi_manual_seed(0));
  const auto inputs = uniform({128, 784});
  const int64_t count = 128;
  capi_m_tensor classes = nullptr;
  check(capi_m_randint_ll(10, &count, 1, &classes));
  const std::array params = {parameter({512, 784}), parameter({512}),     parameter({512, 512}),
                             parameter({512}),      parameter({10, 512}), parameter({10})};
  capi_m_optimizer optimizer = nullptr;
  check(capi_m_optimizer_new_adam(params.data(), params.size(), 1e-5, 0.9, 0.999, 1e-8, 0, false, &optimizer));
  return [=](int64_t /*turn*/) {
    Variable x(inputs);
    for (const size_t first : {0, 2, 4}) {
      x.set(capi_m_linear_ttt, x, params[first], params[first + 1]);
      if (first < 4) x.set(capi_m_relu_t, x);
    }
    x.set(capi_m_cross_entropy_loss_tt, x, classes);
    check(capi_m_optimizer_zero_grad(optimizer, true));
    check(capi_m_tensor_backward(x, nullptr, nullptr, false));
    check(capi_m_optimizer_step(optimizer));
    return x.item();
  };
}
