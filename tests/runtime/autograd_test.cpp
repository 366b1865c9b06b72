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

}  // namespace
