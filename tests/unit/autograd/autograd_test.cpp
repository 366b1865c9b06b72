#include "support/layers.h"

namespace {

BOTH_LAYERS(Autograd);

TYPED_TEST(Autograd, BackwardFillsInTheGradient) {
  const at::Tensor x = at::tensor({1.F, 2.F}).requires_grad_();
  TENSOR grad;
  ASSERT_OK(API(tensor_backward)(TENSOR(x * x), TENSOR(at::tensor({1.F, 10.F})), nullptr, false));
  ASSERT_OK(API(tensor_grad)(TENSOR(x), grad.out()));
  EXPECT_SAME(*grad, at::tensor({2.F, 40.F}));
}

TYPED_TEST(Autograd, AnInputThatTookNoPartHasANullGradientWhichAccessorsRefuse) {
  const at::Tensor used = at::ones({}).requires_grad_();
  TENSOR grad;
  ASSERT_OK(API(tensor_backward)(TENSOR(used * 2), nullptr, nullptr, false));
  ASSERT_OK(API(tensor_grad)(TENSOR(at::ones({}).requires_grad_()), grad.out()));
  ASSERT_EQ(grad.get(), nullptr);
  int64_t dim = 0;
  EXPECT_REFUSED(API(tensor_dim)(grad, &dim), "tensor_dim: argument 'self' is NULL");
  EXPECT_REFUSED(API(tensor_copy_to)(grad, &dim, 4), "'self' is NULL");
}

TYPED_TEST(Autograd, ASecondBackwardIsAnErrorUnlessTheGraphWasKept) {
  const at::Tensor x = at::ones({}).requires_grad_();
  const TENSOR loss(x * x);
  const bool keep = true;
  ASSERT_OK(API(tensor_backward)(loss, nullptr, &keep, false));
  ASSERT_OK(API(tensor_backward)(loss, nullptr, nullptr, false));
  EXPECT_FAILS(API(tensor_backward)(loss, nullptr, nullptr, false), RUNTIME, "a second time");
  EXPECT_SAME(x.grad(), at::full({}, 4.F));
}

TYPED_TEST(Autograd, RequiresGradIsSetOnLeavesOnly) {
  const at::Tensor x = at::ones({2});
  bool requires_grad = true;
  char* name = nullptr;
  ASSERT_OK(API(tensor_requires_grad)(TENSOR(x), &requires_grad));
  EXPECT_FALSE(requires_grad);
  ASSERT_OK(API(tensor_set_requires_grad)(TENSOR(x), true));
  ASSERT_OK(API(tensor_requires_grad)(TENSOR(x * 2), &requires_grad));
  EXPECT_TRUE(requires_grad);
  ASSERT_OK(API(tensor_grad_fn_name)(TENSOR(x * x), &name));
  EXPECT_EQ(take_string(name), "MulBackward0");
  ASSERT_OK(API(tensor_grad_fn_name)(TENSOR(x), &name));
  EXPECT_EQ(take_string(name), "");
  EXPECT_FAILS(API(tensor_set_requires_grad)(TENSOR(x * 2), false), RUNTIME, "leaf variables");
  EXPECT_FAILS(API(tensor_set_requires_grad)(TENSOR(at::ones({2}, at::kInt)), true), RUNTIME, "floating point");
}

TYPED_TEST(Autograd, AGradientIsSetAddedToAndCleared) {
  const at::Tensor x = at::ones({2}).requires_grad_();
  const TENSOR held(x);
  ASSERT_OK(API(tensor_set_grad)(held, TENSOR(at::tensor({5.F, 7.F}))));
  EXPECT_REFUSED(API(tensor_set_grad)(held, TENSOR(at::ones({3}))), "has the sizes [3], but the tensor has [2]");
  EXPECT_REFUSED(API(tensor_set_grad)(held, TENSOR(at::ones({2}, at::kDouble))), "is float64 on cpu");
  EXPECT_REFUSED(API(tensor_set_grad)(held, TENSOR(at::ones({2}).to_mkldnn())), "has the layout");
  EXPECT_REFUSED(API(tensor_set_grad)(held, held), "the tensor itself");
  ASSERT_OK(API(tensor_backward)(TENSOR(x.sum()), nullptr, nullptr, false));
  EXPECT_SAME(x.grad(), at::tensor({6.F, 8.F}));
  ASSERT_OK(API(tensor_set_grad)(held, nullptr));
  EXPECT_FALSE(x.grad().defined());
}

TYPED_TEST(Autograd, BackwardFromSeveralOutputsReachesOnlyTheInputsNamed) {
  const at::Tensor x = at::tensor({1.F, 2.F}).requires_grad_();
  const at::Tensor y = at::tensor({3.F, 4.F}).requires_grad_();
  ASSERT_OK(API(autograd_backward)(LIST_OF(x * y, x.sum()), LIST_OF(x),
                                   LIST_OF(at::tensor({1.F, 10.F}), at::Tensor()), nullptr, false));
  EXPECT_SAME(x.grad(), at::tensor({4.F, 41.F}));
  EXPECT_FALSE(y.grad().defined());
  EXPECT_REFUSED(API(autograd_backward)(LIST_OF(x * y), nullptr, 0, LIST_OF(x, y), nullptr, false),
                 "'grad_outputs' has 2 items, but outputs has 1");
  EXPECT_REFUSED(API(autograd_backward)(nullptr, 0, nullptr, 0, nullptr, 0, nullptr, false), "'outputs' is empty");
}

TYPED_TEST(Autograd, GradGivesHigherDerivativesAndChangesNoTensor) {
  const at::Tensor x = at::full({}, 2.F).requires_grad_();
  TENSORS first;
  TENSORS second;
  ASSERT_OK(API(autograd_grad)(LIST_OF(x.pow(3)), LIST_OF(x), nullptr, 0, nullptr, true, false, &first.items,
                               &first.count));
  ASSERT_OK(API(autograd_grad)(first.items, 1, LIST_OF(x), LIST_OF(at::full({}, 10.F)), nullptr, false, false,
                               &second.items, &second.count));
  EXPECT_EQ((*first)[0].template item<float>(), 12);
  EXPECT_SAME(*second, {at::full({}, 120.F)});
  EXPECT_FALSE(x.grad().defined());
}

TYPED_TEST(Autograd, GradOfAnUnusedInputIsAnErrorOrNull) {
  const at::Tensor x = at::full({}, 3.F).requires_grad_();
  const at::Tensor unused = at::ones({}).requires_grad_();
  const at::Tensor square = x * x;
  const bool keep = true;
  TENSORS grads;
  const auto grad = [&](const bool* retain, bool allow_unused) {
    return API(autograd_grad)(LIST_OF(square), LIST_OF(unused, x), nullptr, 0, retain, false, allow_unused,
                              &grads.items, &grads.count);
  };
  EXPECT_FAILS(grad(&keep, false), RUNTIME, "allow_unused");
  ASSERT_OK(grad(nullptr, true));
  EXPECT_SAME(*grads, {at::Tensor(), at::full({}, 6.F)});
  EXPECT_FAILS(grad(nullptr, true), RUNTIME, "a second time");
}

TYPED_TEST(Autograd, AnomalyDetectionNamesTheStepThatGaveNan) {
  const auto backward = [] {
    return API(tensor_backward)(TENSOR(at::full({}, -1.F).requires_grad_().sqrt()), nullptr, nullptr, false);
  };
  EXPECT_OK(backward());
  ASSERT_OK(capi_warnings_queue(10));
  ASSERT_OK(capi_autograd_set_anomaly_detection(true, true));
  EXPECT_FAILS(backward(), RUNTIME, "'SqrtBackward0' returned nan");
  ASSERT_OK(capi_autograd_set_anomaly_detection(true, false));
  EXPECT_OK(backward());

  bool enabled = false;
  bool check_nan = true;
  char** warnings = nullptr;
  int64_t count = 0;
  EXPECT_OK(capi_autograd_anomaly_detection(&enabled, &check_nan));
  EXPECT_TRUE(enabled && !check_nan);
  EXPECT_OK(capi_autograd_set_anomaly_detection(false, true));
  EXPECT_OK(capi_warnings_print());
  ASSERT_OK(capi_warnings_poll(&warnings, &count, nullptr));
  EXPECT_THAT(take_strings(warnings, count), testing::Contains(testing::HasSubstr("Traceback of forward call")));
}

TYPED_TEST(Autograd, AGradientThatWouldOnlyBroadcastIsRefused) {
  const at::Tensor x = at::ones({3}).requires_grad_();
  EXPECT_REFUSED(API(tensor_backward)(TENSOR(x * 2), TENSOR(at::ones({4, 3})), nullptr, false),
                 "[4, 3] for an output of [3]");
  EXPECT_REFUSED(API(tensor_backward)(TENSOR(x * 2), TENSOR(at::ones({3}, at::kComplexFloat)), nullptr, false),
                 "complex");
  EXPECT_REFUSED(API(autograd_grad)(LIST_OF(x.sum()), LIST_OF(x), LIST_OF(at::ones({5})), nullptr, false, false,
                                    nullptr, nullptr),
                 "'grad_outputs' has the sizes [5]");
  EXPECT_REFUSED(API(autograd_backward)(LIST_OF(x.sum()), LIST_OF(x, x.detach()), nullptr, 0, nullptr, false),
                 "'inputs' has at 1");
  EXPECT_FALSE(x.grad().defined());
}

}  // namespace
