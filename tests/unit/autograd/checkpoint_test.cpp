#include "support/callbacks.h"

namespace {

BOTH_LAYERS(Checkpoint);

template <class TypeParam>
at::Tensor checkpointed(const std::function<at::Tensor(const at::Tensor&)>& function, const at::Tensor& input,
                        int* destroyed = nullptr) {
  using Function = FunctionClosure<TypeParam>;
  Function* const closure =
      new_function<TypeParam>([=](const Tensors& inputs) { return Tensors{function(inputs[0])}; });
  closure->destroyed = destroyed;
  TENSORS outputs;
  EXPECT_OK(API(autograd_checkpoint)(Function::call, closure, Function::destroy, LIST_OF(input), true,
                                     &outputs.items, &outputs.count));
  return (*outputs).at(0);
}

TYPED_TEST(Checkpoint, TheGradientIsTheUsualOneAndTheFunctionGoesWithTheGraph) {
  const auto noisy = [](const at::Tensor& x) { return at::dropout(x.sin(), 0.5, true).exp(); };
  const at::Tensor x = at::randn({20}).requires_grad_();
  const at::Tensor twin = x.detach().clone().requires_grad_();
  int destroyed = 0;
  at::manual_seed(1);
  noisy(twin).sum().backward();
  at::manual_seed(1);
  const at::Tensor y = checkpointed<TypeParam>(noisy, x, &destroyed);
  EXPECT_EQ(destroyed, 0);
  ASSERT_OK(backward<TypeParam>(y));
  EXPECT_SAME(x.grad(), twin.grad());
  EXPECT_EQ(destroyed, 1);
}

TYPED_TEST(Checkpoint, WhatWouldGiveAWrongGradientIsAnError) {
  const at::Tensor x = at::ones({4}).requires_grad_();
  int64_t runs = 0;
  const auto fails_with = [&](const std::function<at::Tensor(const at::Tensor&)>& function, const char* cause) {
    runs = 0;
    EXPECT_THAT(outcome_of(backward<TypeParam>(checkpointed<TypeParam>(function, x))).message,
                testing::HasSubstr(cause));
  };
  fails_with([&](const at::Tensor& in) { return ++runs == 1 ? in.sin() : in.sin().sin(); },
             "1 tensors at first and then 2");
  fails_with([&](const at::Tensor& in) { return in.narrow(0, 0, ++runs).sin(); },
             "[1] on cpu at first and then float32 [2]");
  fails_with([](const at::Tensor& in) { return in.exp().add_(1); }, "changes in place");
  const at::Tensor input = x * 2;
  const at::Tensor y = checkpointed<TypeParam>([](const at::Tensor& in) { return in.sin(); }, input);
  input.add_(1);
  EXPECT_FAILS(backward<TypeParam>(y), RUNTIME, "modified by an inplace operation");
}

}  // namespace
