// A wrapper of each result shape beside the direct LibTorch call, and the rules for out-pointers.
#include "support/layers.h"

namespace {

BOTH_LAYERS(Results);

at::Tensor row() { return at::tensor({3.F, 1.F, 4.F, 2.F}); }

TYPED_TEST(Results, None) {
  const at::Tensor tensor = row();
  const TENSOR held(tensor);
  const typename TypeParam::Tensor list[] = {held};
  ASSERT_OK(API(_foreach_neg__l)(LIST(list)));
  EXPECT_SAME(tensor, -row());
}

TYPED_TEST(Results, IntsBoolsAndDoubles) {
  int64_t size = 0;
  bool flag = false;
  double scale = 0;
  ASSERT_OK(API(size_tl)(TENSOR(row()), 0, &size));
  EXPECT_EQ(size, row().size(0));
  ASSERT_OK(API(sym_numel_t)(TENSOR(row().repeat(2)), &size));
  EXPECT_EQ(size, 8);
  ASSERT_OK(API(equal_tt)(TENSOR(row()), TENSOR(row()), &flag));
  EXPECT_TRUE(flag);
  ASSERT_OK(API(sym_is_contiguous_t)(TENSOR(row().view({2, 2}).t()), &flag));
  EXPECT_FALSE(flag);
  ASSERT_OK(API(_choose_qparams_per_tensor_t)(TENSOR(row() - 2), &scale, &size));
  EXPECT_EQ(std::tuple(scale, size), at::_choose_qparams_per_tensor(row() - 2));
}

TYPED_TEST(Results, Enums) {
  int32_t value = 0;
  ASSERT_OK(API(promote_types_ss)(CAPI_DTYPE_INT8, CAPI_DTYPE_UINT8, &value));
  ASSERT_EQ(at::promote_types(at::kChar, at::kByte), at::kShort);
  EXPECT_EQ(value, CAPI_DTYPE_INT16);
  ASSERT_OK(API(tensor_qscheme)(TENSOR(at::quantize_per_tensor(row(), 0.5, 1, at::kQInt8)), &value));
  EXPECT_EQ(value, CAPI_QSCHEME_PER_TENSOR_AFFINE);
}

TYPED_TEST(Results, ATupleOfTensors) {
  TENSOR values;
  TENSOR indices;
  ASSERT_OK(API(sort_t)(TENSOR(row()), values.out(), indices.out()));
  EXPECT_SAME(*values, std::get<0>(row().sort()));
  EXPECT_SAME(*indices, std::get<1>(row().sort()));
}

TYPED_TEST(Results, OutArgumentsComeBackAsNewReferences) {
  const at::Tensor values = at::empty({0});
  const at::Tensor indices = at::empty({0}, at::kLong);
  TENSOR first;
  TENSOR second;
  ASSERT_OK(API(sort_out_ttt)(TENSOR(values), TENSOR(indices), TENSOR(row()), first.out(), second.out()));
  EXPECT_SAME(values, std::get<0>(row().sort()));
  EXPECT_EQ(values.use_count(), 2);
  EXPECT_TRUE((*first).is_same(values));
  EXPECT_TRUE((*second).is_same(indices));
}

TYPED_TEST(Results, AConstReferenceComesBackAsANewReference) {
  const at::Tensor tensor = row();
  const int64_t sizes[] = {2};
  TENSOR result;
  ASSERT_OK(API(tensor_resize__l)(TENSOR(tensor), LIST(sizes), result.out()));
  EXPECT_EQ(tensor.use_count(), 2);
  EXPECT_SAME(*result, row().resize_(sizes));

  const at::Tensor out = at::empty({0});
  ASSERT_OK(API(resize_out_ttl)(TENSOR(out), TENSOR(row()), LIST(sizes), result.out()));
  EXPECT_TRUE((*result).is_same(out));
}

TYPED_TEST(Results, AListBesideATensor) {
  const at::Tensor points = at::rand({9, 2});
  const int64_t bins[] = {2, 3};
  TENSOR histogram;
  TENSORS edges;
  ASSERT_OK(API(histogramdd_tl)(TENSOR(points), LIST(bins), histogram.out(), &edges.items, &edges.count));
  const auto expected = at::histogramdd(points, at::IntArrayRef(bins));
  EXPECT_SAME(*histogram, std::get<0>(expected));
  EXPECT_SAME(*edges, std::get<1>(expected));
}

TYPED_TEST(Results, TensorsBesideNumbers) {
  const at::Tensor weight = at::rand({4, 4});
  TENSOR quantized;
  double scale = 0;
  int64_t zero_point = 0;
  const Outcome outcome = outcome_of(
      API(fbgemm_linear_quantize_weight_t)(TENSOR(weight), quantized.out(), nullptr, &scale, &zero_point));
  if (outcome.kind != 0) {  // this processor or this build has no FBGEMM
    EXPECT_EQ(outcome.message, libtorch_message([&] { at::fbgemm_linear_quantize_weight(weight); }));
    return;
  }
  const auto expected = at::fbgemm_linear_quantize_weight(weight);
  EXPECT_SAME(*quantized, std::get<0>(expected));
  EXPECT_EQ(scale, std::get<2>(expected));
  EXPECT_EQ(zero_point, std::get<3>(expected));
}

TYPED_TEST(Results, AnEmptyListIsNullAndZero) {
  typename TypeParam::Tensor unused = nullptr;
  typename TypeParam::Tensor* items = &unused;
  int64_t count = 7;
  ASSERT_OK(API(unbind_t)(TENSOR(at::empty({0, 2})), &items, &count));
  EXPECT_EQ(items, nullptr);
  EXPECT_EQ(count, 0);
}

TYPED_TEST(Results, ANullOutPointerDiscardsItsResult) {
  const at::Tensor tensor = row();
  int64_t count = 0;
  ASSERT_OK(API(tensor_neg_)(TENSOR(tensor), nullptr));
  ASSERT_OK(API(unbind_t)(TENSOR(tensor), nullptr, &count));
  EXPECT_SAME(tensor, -row());
  EXPECT_EQ(count, 4);
  EXPECT_EQ(tensor.use_count(), 1);
  EXPECT_EQ(tensor.storage().use_count(), 1) << "the views are gone";
}

TYPED_TEST(Results, AnOutPointerMayPointAtAnArgument) {
  const TENSOR first(row());
  typename TypeParam::Tensor list[] = {first, first};
  ASSERT_OK(API(cat_l)(LIST(list), &list[0]));
  EXPECT_SAME(tensor_behind<TypeParam>(list[0]), row().repeat(2));
  EXPECT_SAME(*first, row());
  API(release)(list[0]);
}

TYPED_TEST(Results, NoneIsWrittenOnFailure) {
  const TENSOR marker(row());
  typename TypeParam::Tensor values = marker;
  typename TypeParam::Tensor indices = marker;
  EXPECT_FAILS(API(sort_tl)(marker, 3, &values, &indices), INDEX, "out of range");
  EXPECT_EQ(values, marker.get());
  EXPECT_EQ(indices, marker.get());
}

}  // namespace
