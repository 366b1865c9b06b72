// The texts are PyTorch's. tests/parity/python compares many more with it as it runs.
#include "support/layers.h"

namespace {

BOTH_LAYERS(Printing);

template <class TypeParam>
std::string printed(const at::Tensor& tensor) {
  char* text = nullptr;
  const Outcome outcome = outcome_of(API(tensor_to_string)(TENSOR(tensor), &text));
  return outcome.kind == 0 ? take_string(text) : outcome.message;
}

TYPED_TEST(Printing, ATensorLooksAsItDoesInPython) {
  EXPECT_EQ(printed<TypeParam>(at::tensor({1.F, -2.5F, NAN, 40.F}).reshape({2, 2}).requires_grad_() * 1),
            "tensor([[ 1.0000, -2.5000],\n        [    nan, 40.0000]], grad_fn=<MulBackward1>)");
  EXPECT_EQ(printed<TypeParam>(at::arange(2000, at::kInt)),
            "tensor([   0,    1,    2,  ..., 1997, 1998, 1999], dtype=torch.int32)");
  EXPECT_EQ(printed<TypeParam>(at::tensor({0, 7}).to(at::kLong).to_sparse()),
            "tensor(indices=tensor([[1]]),\n       values=tensor([7]),\n       size=(2,), nnz=1, "
            "layout=torch.sparse_coo)");
}

TYPED_TEST(Printing, OnlyWhatIsShownIsRead) {
  EXPECT_THAT(printed<TypeParam>(at::ones({}).expand({1'000'000'000, 1'000'000'000})),
              testing::EndsWith("[1., 1., 1.,  ..., 1., 1., 1.]])"));
}

TYPED_TEST(Printing, EveryDtypePrints) {
  for (int dtype = 0; dtype < static_cast<int>(at::ScalarType::Undefined); ++dtype) {
    const auto type = static_cast<at::ScalarType>(dtype);
    if (c10::isQIntType(type)) continue;
    const at::Tensor tensor = at::empty({2}, type);
    std::memset(tensor.data_ptr(), 0, tensor.nbytes());
    EXPECT_THAT(printed<TypeParam>(tensor), testing::StartsWith("tensor([")) << type;
  }
}

TYPED_TEST(Printing, AnOptionOutOfRangeIsRefused) {
  const TENSOR tensor(at::tensor({DBL_MAX}));
  const int64_t most = 100;
  const int64_t beyond = 101;
  const int64_t zero = 0;
  const bool scientific = false;
  char* text = nullptr;
  ASSERT_OK(API(tensor_format)(tensor, &most, nullptr, nullptr, nullptr, &scientific, &text));
  EXPECT_THAT(take_string(text), testing::StartsWith("tensor([17976931348623157081452742373170435679"));
  EXPECT_REFUSED(API(tensor_format)(tensor, &beyond, nullptr, nullptr, nullptr, nullptr, &text), "at most 100");
  EXPECT_REFUSED(API(tensor_format)(tensor, nullptr, nullptr, &zero, nullptr, nullptr, &text), "'edge_items' is 0");
}

}  // namespace
