#include <thread>

#include "device/gpu/gpu.h"

namespace {

// Fits a linear map by Adam, through the C functions alone.
struct Fit {
  at::Tensor truth = at::linspace(-1, 1, 32, device).view({4, 8});
  at::Tensor inputs = at::arange(512, at::device(device).dtype(at::kFloat)).square().sin().view({64, 8});
  at::Tensor weight = at::zeros({4, 8}, device).requires_grad_();
  TENSOR x{inputs};
  TENSOR y{at::linear(inputs, truth)};
  TENSOR w{weight};
  OPTIMIZER optimizer;

  Fit() { EXPECT_OK(API(optimizer_new_adam)(LIST_OF(weight), 0.05, 0.9, 0.999, 1e-8, 0, false, optimizer.out())); }

  // Gives the dtype of the prediction.
  at::ScalarType forward(TENSOR& loss) const {
    TENSOR prediction;
    EXPECT_OK(API(linear_tt)(x, w, prediction.out()));
    EXPECT_OK(API(mse_loss_tt)(prediction, y, loss.out()));
    return (*prediction).scalar_type();
  }

  void step() const {
    TENSOR loss;
    forward(loss);
    ASSERT_OK(API(optimizer_zero_grad)(optimizer, true));
    ASSERT_OK(API(tensor_backward)(loss, nullptr, nullptr, false));
    ASSERT_OK(API(optimizer_step)(optimizer));
  }
};

TEST_F(AnyDevice, TrainingWithAutocastAndAScalerFindsTheMap) {
  const Fit fit;
  SCALER scaler;
  ASSERT_OK(API(grad_scaler_new)(65536, 2, 0.5, 2000, scaler.out()));
  for (int step = 0; step < 300; ++step) {
    int64_t mode = 0;
    TENSOR loss;
    TENSOR scaled;
    ASSERT_OK(capi_mode_enter_autocast(c_device.type, CAPI_DTYPE_FLOAT16, true, false, &mode));
    EXPECT_EQ(fit.forward(loss), at::kHalf);
    ASSERT_OK(capi_mode_leave(mode));
    ASSERT_OK(API(optimizer_zero_grad)(fit.optimizer, true));
    ASSERT_OK(API(grad_scaler_scale)(scaler, loss, scaled.out()));
    ASSERT_OK(API(tensor_backward)(scaled, nullptr, nullptr, false));
    ASSERT_OK(API(grad_scaler_step)(scaler, fit.optimizer, nullptr));
    ASSERT_OK(API(grad_scaler_update)(scaler, nullptr));
  }
  OF_KERNELS(EXPECT_TRUE(fit.weight.allclose(fit.truth, 0, 0.02)) << fit.weight)
}

TEST_F(Gpu, AReplayedStepEqualsAnOrdinaryOneAndReadsNewInputs) {
  const OnStream mode(new_stream());
  const Fit replayed;
  const Fit ordinary;
  for (const Fit* fit : {&replayed, &ordinary}) fit->step();  // the optimizer's state must exist before the capture

  Graph graph;
  ASSERT_OK(API(cuda_graph_begin)(graph.out()));
  replayed.step();
  EXPECT_FAILS(API(cuda_graph_begin)(nullptr), UNSUPPORTED, "another capture");
  EXPECT_REFUSED(API(cuda_graph_replay)(graph), "still capturing");
  std::thread([&] { EXPECT_REFUSED(API(cuda_graph_end)(graph), "another thread"); }).join();
  ASSERT_OK(API(cuda_graph_end)(graph));
  EXPECT_REFUSED(API(cuda_graph_end)(graph), "ended already");
  OF_KERNELS(EXPECT_SAME(replayed.weight, ordinary.weight))

  for (int step = 0; step < 20; ++step) {
    for (const Fit* fit : {&replayed, &ordinary}) fit->inputs.mul_(0.9);
    ASSERT_OK(API(cuda_graph_replay)(graph));
    ordinary.step();
  }
  OF_KERNELS(EXPECT_TRUE(replayed.weight.allclose(ordinary.weight, 1e-5, 1e-6)))
}

TEST_F(Gpu, AFailedCaptureIsAnErrorAndTheNextDrawsNewNumbersOnEachReplay) {
  const at::Tensor drawn = at::rand({8}, device);
  Graph graph;
  ASSERT_OK(API(cuda_graph_begin)(graph.out()));
  EXPECT_NE(outcome_of(API(tensor_item)(TENSOR(drawn.sum()), nullptr)).kind, 0);
  EXPECT_NE(outcome_of(API(cuda_graph_end)(graph)).kind, 0);
  EXPECT_REFUSED(API(cuda_graph_replay)(graph), "its capture failed");
  drawn.uniform_();

  ASSERT_OK(API(cuda_graph_begin)(graph.out()));
  drawn.copy_(at::rand({8}, device));
  ASSERT_OK(API(cuda_graph_end)(graph));
  for (int i = 0; i < 2; ++i) {
    const at::Tensor before = drawn.clone();
    ASSERT_OK(API(cuda_graph_replay)(graph));
    OF_KERNELS(EXPECT_FALSE(drawn.equal(before)))
  }
}

// Each optimizer's own tests compare it with PyTorch's, on the CPU.
TEST_F(AnyDevice, EachOptimizerStepsAsItDoesOnTheCpu) {
  const auto after_three_steps = [](at::Device where, int which) {
    const at::Tensor weight = at::linspace(-1, 1, 5, where).requires_grad_();
    OPTIMIZER optimizer;
    EXPECT_OK(
        which == 0   ? API(optimizer_new_sgd)(LIST_OF(weight), 0.1, 0.9, 0, 0.1, true, optimizer.out())
        : which == 1 ? API(optimizer_new_adamw)(LIST_OF(weight), 0.1, 0.9, 0.99, 1e-8, 0.1, true, optimizer.out())
        : which == 2 ? API(optimizer_new_rmsprop)(LIST_OF(weight), 0.1, 0.9, 1e-8, 0.1, 0.5, true, optimizer.out())
                     : API(optimizer_new_adagrad)(LIST_OF(weight), 0.1, 0.1, 0.1, 0.1, 1e-10, optimizer.out()));
    for (int step = 0; step < 3; ++step) {
      weight.mutable_grad() = weight.detach().exp();
      EXPECT_OK(API(optimizer_step)(optimizer));
    }
    return weight.detach().cpu();
  };
  for (int which = 0; which < 4; ++which) {
    const at::Tensor weight = after_three_steps(device, which);
    OF_KERNELS(EXPECT_TRUE(weight.allclose(after_three_steps(at::kCPU, which), 1e-4, 1e-5)) << which)
  }
}

TEST_F(Gpu, AReplayDrawsWhatAGeneratorWouldHaveDrawn) {
  GENERATOR generator;
  Graph graph;
  TENSOR drawn;
  const at::Tensor like = at::empty({8}, device);
  const at::Generator twin = at::detail::getCUDAHooks().getNewGenerator(0);
  ASSERT_OK(API(generator_new)(&c_device, generator.out()));
  ASSERT_OK(API(cuda_graph_begin)(graph.out()));
  ASSERT_OK(API(tensor_uniform__ddG)(TENSOR(like), 0, 1, generator, drawn.out()));
  ASSERT_OK(API(cuda_graph_end)(graph));
  for (int i = 0; i < 2; ++i) {
    ASSERT_OK(API(cuda_graph_replay)(graph));
    OF_KERNELS(EXPECT_SAME(*drawn, at::empty_like(like).uniform_(0, 1, twin)))
  }
}

TEST_F(Gpu, WorkRunsAgainAfterACaptureIsAbandoned) {
  const at::Tensor count = at::zeros({1}, device).add_(1);
  Graph graph;
  ASSERT_OK(API(cuda_graph_begin)(graph.out()));
  count.add_(10);
  graph.reset();
  std::thread([&] { EXPECT_OK(API(cuda_graph_begin)(graph.out())); }).join();
  const auto seen = count.add_(1).item<float>();
  OF_KERNELS(EXPECT_EQ(seen, 2))
}

TEST_F(Gpu, ACaptureOnTheDefaultStreamUsesAnotherAndGoesBack) {
  const at::Tensor count = at::zeros({1}, device).add_(1);
  capi_stream stream{};
  Graph graph;
  ASSERT_OK(API(cuda_graph_begin)(graph.out()));
  count.add_(1);
  ASSERT_OK(API(cuda_graph_end)(graph));
  ASSERT_OK(capi_stream_current(&c_device, &stream));
  EXPECT_EQ(stream.id, 0);
  for (int i = 0; i < 3; ++i) ASSERT_OK(API(cuda_graph_replay)(graph));
  OF_KERNELS(EXPECT_EQ(count.item<float>(), 4))
}

}  // namespace
