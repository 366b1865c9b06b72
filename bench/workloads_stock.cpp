#include <ATen/ATen.h>
#include <torch/optim/adam.h>

#include "workloads.h"

namespace {

at::Tensor parameter(at::IntArrayRef sizes) { return at::empty(sizes).uniform_(-0.05, 0.05).requires_grad_(); }

}  // namespace

Step convolutions(int64_t (*batch)(int64_t turn)) {
  at::manual_seed(0);
  const at::Tensor images = at::rand({64, 3, 64, 64});
  const std::vector<at::Tensor> params = {parameter({32, 3, 3, 3}),  parameter({32}), parameter({32}),
                                          parameter({32, 32, 3, 3}), parameter({32}), parameter({32})};
  return [=](int64_t turn) {
    at::Tensor x = images.narrow(0, 0, batch(turn));
    for (const size_t first : {0, 3}) {
      x = at::conv2d(x, params[first], {}, 1, 1);
      x = at::batch_norm(x, params[first + 1], params[first + 2], {}, {}, true, 0.1, 1e-5, false);
      x = x.relu();
    }
    x = x.mean();
    x.backward();
    return params[0].grad().sum().item<double>();
  };
}

Step pointwise() {
  at::manual_seed(0);
  return [x = at::rand({kPointwiseCount})](int64_t turn) {
    at::Tensor y = x.mul(x);
    y = y.add(x);
    y = y.relu();
    y = y.sqrt();
    y = y.sub(x);
    return (turn < kWarmUpTurns ? y.sum() : y.select(0, 0)).item<double>();
  };
}

Step adam() {
  at::manual_seed(0);
  const at::Tensor inputs = at::rand({128, 784});
  const at::Tensor classes = at::randint(10, {128}, at::kLong);
  const std::vector<at::Tensor> params = {parameter({512, 784}), parameter({512}),     parameter({512, 512}),
                                          parameter({512}),      parameter({10, 512}), parameter({10})};
  const auto optimizer = std::make_shared<torch::optim::Adam>(params, torch::optim::AdamOptions(1e-5));
  return [=](int64_t /*turn*/) {
    at::Tensor x = inputs;
    for (const size_t first : {0, 2, 4}) {
      x = at::linear(x, params[first], params[first + 1]);
      if (first < 4) x = x.relu();
    }
    x = at::cross_entropy_loss(x, classes);
    optimizer->zero_grad();
    x.backward();
    optimizer->step();
    return x.item<double>();
  };
}
