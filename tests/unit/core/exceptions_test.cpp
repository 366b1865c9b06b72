#include "support/layers.h"

namespace {

using testing::HasSubstr;
using testing::Not;

BOTH_LAYERS(Errors);

TYPED_TEST(Errors, TheMessageIsLibTorchsOwnAndTheStackComesOnRequest) {
  const at::Tensor matrix = at::ones({2, 3});
  capi_error* error = API(mm_tt)(TENSOR(matrix), TENSOR(matrix), nullptr);
  EXPECT_EQ(capi_error_kind(error), CAPI_ERROR_RUNTIME);
  EXPECT_EQ(capi_error_message(error), libtorch_message([&] { at::mm(matrix, matrix); }));
  EXPECT_THAT(capi_error_message(error), Not(HasSubstr("frame #")));
  EXPECT_THAT(capi_error_backtrace(error), HasSubstr("frame #"));
  capi_error_release(error);
}

TYPED_TEST(Errors, EachOfLibTorchsKindsIsKept) {
  const TENSOR zeros(at::zeros({2, 2}));
  EXPECT_FAILS(API(select_tll)(zeros, 0, 9, nullptr), INDEX, "index 9");
  EXPECT_FAILS(API(cat_l)(nullptr, 0, nullptr), VALUE, "non-empty list");
  EXPECT_FAILS(API(linalg_inv_t)(zeros, nullptr), LINALG, "singular");
  EXPECT_FAILS(API(cudnn_grid_sampler_tt)(zeros, zeros, nullptr), NOT_IMPLEMENTED, "CPU");
  const TENSOR complex(at::zeros({2, 2}, at::kComplexFloat));
  const TENSOR unused(at::empty({0}));
  const typename TypeParam::Tensor list[] = {complex};
  EXPECT_FAILS(API(cat_out_tl)(unused, LIST(list), nullptr), TYPE, "can't be cast");
}

TYPED_TEST(Errors, RunningOutOfCpuMemoryHasItsOwnKind) {
  const int64_t sizes[] = {int64_t{1} << 58};
  EXPECT_FAILS(API(empty_l)(LIST(sizes), nullptr), OUT_OF_MEMORY, "allocate");
}

TYPED_TEST(Errors, ARefusalNamesTheFunctionThatWasCalled) {
  EXPECT_REFUSED(API(sort_t)(nullptr, nullptr, nullptr), "sort_t: argument 'self' is NULL");
  EXPECT_REFUSED(API(tensor_sort_l)(nullptr, 0, nullptr, nullptr), "tensor_sort_l: argument 'self' is NULL");
}

TEST(ErrorObject, TheHostCanMakeOne) {
  EXPECT_FAILS(capi_error_new(CAPI_ERROR_IO, "no disk"), IO, "no disk");
  EXPECT_FAILS(capi_error_new(999, nullptr), CALLBACK, "");
}

TEST(ErrorObject, EveryAccessorTakesNull) {
  EXPECT_EQ(capi_error_kind(nullptr), 0);
  EXPECT_STREQ(capi_error_message(nullptr), "");
  EXPECT_STREQ(capi_error_backtrace(nullptr), "");
  capi_error_release(nullptr);
}

}  // namespace
