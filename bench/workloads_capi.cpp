#include <array>

#include "network.h"
#include "workloads.h"

Step convolutions(int64_t (*batch)(int64_t turn)) {
  check(capi_manual_seed(0));
  const auto images = uniform({64, 3, 64, 64});
  const std::array params = {parameter({32, 3, 3, 3}),  parameter({32}), parameter({32}),
                             parameter({32, 32, 3, 3}), parameter({32}), parameter({32})};
  return [=](int64_t turn) {
    const int64_t ones[] = {1, 1};
    Variable x;
    x.set(capi_m_narrow_tlll, images, 0, 0, batch(turn));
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
  return [x = uniform({kPointwiseCount})](int64_t turn) {
    Variable y;
    y.set(capi_m_mul_tt, x, x);
    y.set(capi_m_add_tt, y, x);
    y.set(capi_m_relu_t, y);
    y.set(capi_m_sqrt_t, y);
    y.set(capi_m_sub_tt, y, x);
    turn < kWarmUpTurns ? y.set(capi_m_sum_t, y) : y.set(capi_m_select_tll, y, 0, 0);
    return y.item();
  };
}

Step adam() {
  check(capi_manual_seed(0));
  return [network = Network()](int64_t /*turn*/) {
    Variable loss;
    network.step(loss);
    return loss.item();
  };
}
