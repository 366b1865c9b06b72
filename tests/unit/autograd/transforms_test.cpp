// In both layers and with no Python in the process, which would add rules of its own to LibTorch's. The results are
// compared with torch.func in tests/parity/python.
#include <thread>

#include "support/callbacks.h"

namespace {

BOTH_LAYERS(Transforms);

Tensors sine_of(const Tensors& inputs) { return {inputs[0].sin()}; }

template <class TypeParam>
at::Tensor gradient_of(const std::function<Tensors(const Tensors&)>& function, const at::Tensor& primal) {
  TENSORS grads;
  EXPECT_OK(API(autograd_vjp)(FUNCTION(function), LIST_OF(primal), nullptr, 0, nullptr, nullptr, &grads.items,
                              &grads.count));
  return (*grads).at(0);
}

template <class TypeParam>
capi_error* map_over(const std::function<Tensors(const Tensors&)>& function, const Tensors& inputs,
                     TENSORS& outputs) {
  return API(autograd_vmap)(FUNCTION(function), HeldList<TypeParam>(inputs).data(), std::ssize(inputs), nullptr,
                            CAPI_NONE, nullptr, CAPI_NONE, nullptr, &outputs.items, &outputs.count);
}

TYPED_TEST(Transforms, EachSampleGetsTheGradientOfItsOwnLoss) {
  const at::Tensor weight = at::randn({3, 4});
  const at::Tensor samples = at::randn({5, 4});
  const at::Tensor classes = at::randint(3, {5}, at::kLong);
  const auto loss = [](const at::Tensor& w, const at::Tensor& x, const at::Tensor& label) {
    return at::cross_entropy_loss(at::linear(x, w).unsqueeze(0), label.unsqueeze(0)) + at::mse_loss(w[0], x);
  };
  TENSORS grads;
  ASSERT_OK(map_over<TypeParam>(
      [&](const Tensors& one) -> Tensors {
        return {
            gradient_of<TypeParam>([&](const Tensors& w) { return Tensors{loss(w[0], one[0], one[1])}; }, weight)};
      },
      {samples, classes}, grads));
  for (int i = 0; i < 5; ++i) {
    const at::Tensor leaf = weight.clone().requires_grad_();
    loss(leaf, samples[i], classes[i]).backward();
    EXPECT_TRUE((*grads)[0][i].allclose(leaf.grad(), 1e-5, 1e-6));
  }
}

TYPED_TEST(Transforms, TheFunctionCanMakeAndReadTensorsAndIsToldWhatItCannotDo) {
  const at::Tensor grad = gradient_of<TypeParam>(
      [](const Tensors& inputs) -> Tensors {
        const capi_options floats{CAPI_DTYPE_FLOAT32, 0, {0, 0}, false, false};
        float value = 0;
        TENSOR constant;
        const TENSOR x(inputs[0] * 2);
        EXPECT_OK(API(tensor_copy_to)(x, &value, sizeof value));
        EXPECT_OK(API(tensor_from_data)(&value, sizeof value, nullptr, 0, &floats, constant.out()));
        char* text = nullptr;
        EXPECT_OK(API(tensor_to_string)(x, &text));
        EXPECT_THAT(take_string(text), testing::StartsWith("tensor(6."));
        EXPECT_REFUSED(API(tensor_data_ptr)(x, nullptr), "no block of memory");
        EXPECT_FAILS(API(tensor_backward)(x, nullptr, nullptr, false), UNSUPPORTED, "inside autograd_jvp");
        EXPECT_FAILS(API(autograd_checkpoint)(FUNCTION(sine_of), nullptr, 0, true, nullptr, nullptr), UNSUPPORTED,
                     "checkpoint");
        return {inputs[0] * *constant};
      },
      at::scalar_tensor(3));
  EXPECT_EQ(grad.item<float>(), 6);
}

TYPED_TEST(Transforms, WhatWouldSilentlyLoseAGradientIsRefused) {
  const at::Tensor example = at::ones({2});
  Held<TypeParam, typename TypeParam::Capture> capture;
  PROGRAM plain;
  PROGRAM optimized;
  ASSERT_OK(API(capture_begin)(LIST_OF(example), capture.out()));
  const at::Tensor output = example.sin();
  ASSERT_OK(API(capture_end)(capture, LIST_OF(output), plain.out()));
  ASSERT_OK(API(program_optimize)(plain, LIST_OF(example), optimized.out()));
  capi_context* other = nullptr;
  ASSERT_OK(capi_context_new(&other));
  gradient_of<TypeParam>(
      [&](const Tensors& inputs) {
        EXPECT_FAILS(API(program_run)(optimized, LIST_OF(inputs[0]), nullptr, nullptr), UNSUPPORTED, "optimized");
        EXPECT_FAILS(capi_context_switch(other, nullptr), UNSUPPORTED, "inside the function of a transform");
        return Tensors{inputs[0].sum()};
      },
      example);
  capi_context_release(other);
}

TYPED_TEST(Transforms, ANumberThatIsDifferentiatedIsNoLongerOnlyANumber) {
  const auto is_number = [](const at::Tensor& tensor) {
    bool answer = false;
    EXPECT_OK(API(tensor_is_number)(TENSOR(tensor), &answer));
    return answer;
  };
  const capi_scalar three{CAPI_SCALAR_DOUBLE, 0, 3, 0};
  TENSOR number;
  ASSERT_OK(API(tensor_from_number)(&three, number.out()));
  EXPECT_TRUE(is_number(*number));
  gradient_of<TypeParam>(
      [&](const Tensors& inputs) {
        EXPECT_FALSE(is_number(inputs[0]));
        return inputs;
      },
      *number);
  EXPECT_FALSE(is_number((*number).requires_grad_()));
}

TYPED_TEST(Transforms, TheChecksOfOperatorsSeeAllSamples) {
  TENSORS outputs;
  ASSERT_OK(map_over<TypeParam>(
      [](const Tensors& inputs) {
        float value = 0;
        EXPECT_REFUSED(API(tensor_copy_to)(TENSOR(inputs[0][0][0]), &value, sizeof value), "for each sample");
        EXPECT_REFUSED(API(linalg_eigvals_t)(TENSOR(inputs[0]), nullptr), "must be finite");
        return inputs;
      },
      {at::stack({at::eye(2), at::full({2, 2}, NAN)})}, outputs));
}

TYPED_TEST(Transforms, MistakesAreNamedAndLeaveNoLevelBehind) {
  const at::Tensor x = at::ones({2, 3});
  const int64_t third = 2;
  TENSORS outputs;
  EXPECT_REFUSED(map_over<TypeParam>(sine_of, {x, x.t()}, outputs), "has 2 samples at 0, but 3 at 1");
  EXPECT_REFUSED(map_over<TypeParam>(sine_of, {x.sum()}, outputs), "for a tensor of 0 dimensions");
  EXPECT_REFUSED(
      API(autograd_vmap)(FUNCTION(sine_of), LIST_OF(x), nullptr, CAPI_NONE, &third, 1, nullptr, nullptr, nullptr),
      "'out_dims' has 2 at 0");
  EXPECT_REFUSED(API(autograd_vjp)(FUNCTION(sine_of), LIST_OF(x), nullptr, 0, nullptr, nullptr, nullptr, nullptr),
                 "none for output 0");
  EXPECT_REFUSED(
      API(autograd_jvp)(FUNCTION(sine_of), LIST_OF(x), LIST_OF(x.t()), nullptr, nullptr, nullptr, nullptr),
      "the sizes [3, 2] for [2, 3]");
  EXPECT_REFUSED(
      API(autograd_jvp)(FUNCTION(sine_of), LIST_OF(x.to(at::kInt)), LIST_OF(x), nullptr, nullptr, nullptr, nullptr),
      "int32");
  using Failing = FunctionClosure<TypeParam>;
  auto* const failing = new Failing{[](auto... /*unused*/) { return capi_error_new(CAPI_ERROR_CALLBACK, "mine"); }};
  EXPECT_FAILS(API(autograd_jvp)(Failing::call, failing, Failing::destroy, LIST_OF(x), LIST_OF(x), nullptr, nullptr,
                                 nullptr, nullptr),
               CALLBACK, "mine");
  EXPECT_TRUE(x.sin().has_storage());
  EXPECT_FAILS(API(autograd_make_dual)(TENSOR(x), TENSOR(x), nullptr), UNSUPPORTED,
               "outside mode_enter_forward_ad");
}

TYPED_TEST(Transforms, ForwardModeIsOneForTheProcessAndEndsWithItsContext) {
  const at::Tensor x = at::ones({2});
  const auto has_tangent = [](const TENSOR& dual) {
    TENSOR tangent;
    EXPECT_OK(API(autograd_unpack_dual)(dual, nullptr, tangent.out()));
    return tangent.get() != nullptr;
  };
  capi_context* context = nullptr;
  int64_t mode = 0;
  int64_t inner = 0;
  TENSOR dual;
  ASSERT_OK(capi_context_new(&context));
  ASSERT_OK(capi_context_switch(context, nullptr));
  ASSERT_OK(capi_mode_enter_forward_ad(&mode));
  ASSERT_OK(API(autograd_make_dual)(TENSOR(x), TENSOR(x), dual.out()));
  EXPECT_FAILS(capi_mode_enter_forward_ad(nullptr), UNSUPPORTED, "already open");
  ASSERT_OK(capi_mode_enter_no_grad(&inner));
  EXPECT_REFUSED(capi_mode_leave(mode), "must be left first");
  ASSERT_OK(capi_context_switch(nullptr, nullptr));
  std::thread([&] {
    TENSORS tangents;
    EXPECT_FAILS(capi_mode_enter_forward_ad(nullptr), UNSUPPORTED, "already open");
    EXPECT_OK(API(autograd_jvp)(FUNCTION(sine_of), LIST_OF(x), LIST_OF(x), nullptr, nullptr, &tangents.items,
                                &tangents.count));
    EXPECT_SAME((*tangents).at(0), x.cos());
  }).join();
  EXPECT_TRUE(has_tangent(dual));
  capi_context_release(context);
  EXPECT_FALSE(has_tangent(dual));
  ASSERT_OK(capi_mode_enter_forward_ad(&mode));
  ASSERT_OK(capi_mode_leave(mode));
}

}  // namespace
