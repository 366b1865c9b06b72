#include "support/layers.h"

namespace {

using testing::ElementsAre;

BOTH_LAYERS(TensorData);

constexpr capi_options kFloat32{CAPI_DTYPE_FLOAT32, 0, {0, 0}, false, false};

at::Tensor square() { return at::tensor({1.F, 2.F, 3.F, 4.F}).view({2, 2}); }

void count_call(void* counter) { ++*static_cast<int*>(counter); }

template <class TypeParam, class Item = float>
std::vector<Item> copied(const at::Tensor& tensor) {
  std::vector<Item> values(tensor.numel());
  EXPECT_OK(API(tensor_copy_to)(TENSOR(tensor), values.data(), std::ssize(values) * sizeof(Item)));
  return values;
}

TYPED_TEST(TensorData, FromDataMakesACopy) {
  float data[] = {1, 2, 3, 4};
  const int64_t sizes[] = {2, 2};
  capi_options options = kFloat32;
  options.requires_grad = true;
  TENSOR tensor;
  ASSERT_OK(API(tensor_from_data)(data, sizeof data, LIST(sizes), &options, tensor.out()));
  data[0] = 9;
  EXPECT_SAME(*tensor, square().requires_grad_());
  EXPECT_TRUE((*tensor).is_leaf());
}

TYPED_TEST(TensorData, FromDataMakesEmptyAndZeroDimensionalTensors) {
  const float value = 5;
  const int64_t sizes[] = {3, 0};
  TENSOR tensor;
  ASSERT_OK(API(tensor_from_data)(&value, sizeof value, nullptr, 0, &kFloat32, tensor.out()));
  EXPECT_SAME(*tensor, at::full({}, 5.F));
  ASSERT_OK(API(tensor_from_data)(nullptr, 0, LIST(sizes), &kFloat32, tensor.out()));
  EXPECT_SAME(*tensor, at::empty({3, 0}));
}

TYPED_TEST(TensorData, FromDataRefusesWhatDoesNotFit) {
  const float data[4] = {};
  const auto make = [&](const std::vector<int64_t>& sizes, const capi_options* options = &kFloat32) {
    return API(tensor_from_data)(data, sizeof data, LIST(sizes), options, nullptr);
  };
  EXPECT_REFUSED(make({5}), "tensor_from_data: argument 'data' has 16 bytes, but [5] of Float takes 20");
  EXPECT_REFUSED(make({3}), "takes 12");
  EXPECT_REFUSED(make({-2, -2}), "negative");
  EXPECT_REFUSED(make({(int64_t{1} << 62) + 1, 4}), "overflows");  // wraps round to 4 elements
  EXPECT_REFUSED(make({0, INT64_MAX, INT64_MAX}), "overflows");
  EXPECT_REFUSED(make({4}, nullptr), "must have a dtype");
  const capi_options sparse{CAPI_DTYPE_FLOAT32, CAPI_LAYOUT_SPARSE_COO, {0, 0}, false, false};
  EXPECT_REFUSED(make({4}, &sparse), "layout");
  const capi_options quantized{CAPI_DTYPE_QINT32, 0, {0, 0}, false, false};
  EXPECT_REFUSED(make({4}, &quantized), "quantized");
}

TYPED_TEST(TensorData, ABufferIsSharedAndItsDeleterRunsOnceAfterTheLastView) {
  float data[] = {1, 3, 2, 4};
  const int64_t sizes[] = {2, 2};
  const int64_t strides[] = {1, 2};
  int calls = 0;
  TENSOR base;
  TENSOR view;
  ASSERT_OK(API(tensor_from_buffer)(data, sizeof data, LIST(sizes), LIST(strides), &kFloat32, &calls, count_call,
                                    base.out()));
  EXPECT_SAME(*base, square());
  ASSERT_OK(API(select_tll)(base, 0, 1, view.out()));
  base.reset();
  ASSERT_OK(API(zero__t)(view, nullptr));
  EXPECT_THAT(data, ElementsAre(1, 0, 2, 0));
  EXPECT_EQ(calls, 0);
  view.reset();
  EXPECT_EQ(calls, 1);
}

TYPED_TEST(TensorData, ARefusedBufferHasItsDeleterRunOnce) {
  alignas(4) char data[17] = {};
  int calls = 0;
  const auto wrap = [&](void* start, const std::vector<int64_t>& sizes, const std::vector<int64_t>& strides) {
    return API(tensor_from_buffer)(start, 16, LIST(sizes), LIST(strides), &kFloat32, &calls, count_call, nullptr);
  };
  EXPECT_REFUSED(wrap(data, {2, 2}, {3, 1}), "reach over 20");
  EXPECT_REFUSED(wrap(data, {2, 2}, {INT64_MAX, 1}), "overflows");
  EXPECT_REFUSED(wrap(data, {2}, {int64_t{1} << 62}), "overflows");
  EXPECT_REFUSED(wrap(data, {2}, {-1}), "negative");
  EXPECT_REFUSED(wrap(data, {2, 2}, {1}), "has 1 items");
  EXPECT_REFUSED(wrap(data + 1, {2}, {1}), "aligned");
  EXPECT_REFUSED(wrap(nullptr, {2}, {1}), "'data' is NULL");
  EXPECT_EQ(calls, 7);
}

TYPED_TEST(TensorData, ADeleterRunsWithNoContextAndNoMemory) {
  static int calls;
  calls = 0;
  const int64_t sizes[] = {0};
  ASSERT_OK(API(tensor_from_buffer)(
      nullptr, 0, LIST(sizes), nullptr, CAPI_NONE, &kFloat32, nullptr, [](void*) { ++calls; }, nullptr));
  EXPECT_EQ(calls, 1);
}

TYPED_TEST(TensorData, CopyOutIsInLogicalOrder) {
  EXPECT_THAT(copied<TypeParam>(square().select(1, 1)), ElementsAre(2, 4));
  EXPECT_THAT(copied<TypeParam>(square().t()), ElementsAre(1, 3, 2, 4));
  EXPECT_THAT(copied<TypeParam>(square()[1].expand({2, 2})), ElementsAre(3, 4, 3, 4));
  EXPECT_THAT(copied<TypeParam>(square().requires_grad_().t()), ElementsAre(1, 3, 2, 4));
  EXPECT_THAT(copied<TypeParam>(at::_neg_view(square())), ElementsAre(-1, -2, -3, -4));
  EXPECT_THAT(copied<TypeParam>(at::_efficientzerotensor({2})), ElementsAre(0, 0));
  using Complex = std::complex<float>;
  EXPECT_THAT((copied<TypeParam, Complex>(at::view_as_complex(square()).conj())),
              ElementsAre(Complex(1, -2), Complex(3, -4)));
  EXPECT_THAT((copied<TypeParam, uint8_t>(square().to(at::kByte).view(at::ScalarType::UInt3).t())),
              ElementsAre(1, 3, 2, 4));
}

TYPED_TEST(TensorData, CopyOutMayTargetTheTensorsOwnMemoryOrAnOddAddress) {
  const at::Tensor tensor = square();
  ASSERT_OK(API(tensor_copy_to)(TENSOR(tensor.t()), tensor.data_ptr(), 16));
  EXPECT_SAME(tensor, square().t());
  alignas(4) char odd[17];
  ASSERT_OK(API(tensor_copy_to)(TENSOR(tensor.t()), odd + 1, 16));
  EXPECT_EQ(std::memcmp(odd + 1, square().data_ptr(), 16), 0);
}

TYPED_TEST(TensorData, CopyOutGivesTheValuesOrSaysWhyNot) {
  EXPECT_THAT(copied<TypeParam>(square().triu().to_sparse()), ElementsAre(1, 2, 0, 4));
  EXPECT_THAT(copied<TypeParam>(square().triu().to_sparse_csr()), ElementsAre(1, 2, 0, 4));
  float data[4];
  EXPECT_REFUSED(API(tensor_copy_to)(TENSOR(square().to(at::kMeta)), data, 16), "meta device");
  EXPECT_REFUSED(API(tensor_copy_to)(TENSOR(at::quantize_per_tensor(square(), 1, 0, at::kQInt32)), data, 16),
                 "dequantize");
  EXPECT_REFUSED(API(tensor_copy_to)(TENSOR(at::_nested_tensor_from_tensor_list({square()})), data, 16), "nested");
  EXPECT_REFUSED(API(tensor_copy_to)(TENSOR(square()), data, 12), "has 12 bytes, but the tensor takes 16");
  EXPECT_REFUSED(API(tensor_copy_to)(TENSOR(at::ones({1}).expand({(int64_t{1} << 62) + 4})), data, 16),
                 "overflows");
}

TYPED_TEST(TensorData, TheDataPointerIsTheFirstElement) {
  const at::Tensor tensor = square();
  void* data = nullptr;
  ASSERT_OK(API(tensor_data_ptr)(TENSOR(tensor[1]), &data));
  EXPECT_EQ(data, tensor.data_ptr<float>() + 2);
  EXPECT_REFUSED(API(tensor_data_ptr)(TENSOR(tensor.to_sparse()), &data), "sparse");
  EXPECT_REFUSED(API(tensor_data_ptr)(TENSOR(at::view_as_complex(tensor).conj()), &data), "resolve_conj");
}

TYPED_TEST(TensorData, AResizeThatIsRefusedLeavesTheTensorWithinItsBuffer) {
  float data[] = {1, 2, 3, 4};
  const int64_t sizes[] = {2, 2};
  const int64_t larger[] = {1 << 20};
  const TENSOR large(at::ones(larger));
  TENSOR tensor;
  ASSERT_OK(API(tensor_from_buffer)(data, sizeof data, LIST(sizes), nullptr, CAPI_NONE, &kFloat32, nullptr, nullptr,
                                    tensor.out()));
  EXPECT_FAILS(API(tensor_resize__l)(tensor, LIST(larger), nullptr), RUNTIME, "not resizable");
  EXPECT_SAME(*tensor, square());
  EXPECT_FAILS(API(add_out_ttt)(tensor, large, large, nullptr), RUNTIME, "not resizable");
  EXPECT_SAME(*tensor, square());

  STORAGE storage;
  const TENSOR other(at::empty({0}));
  ASSERT_OK(API(tensor_storage)(tensor, storage.out()));
  EXPECT_FAILS(API(tensor_set__Sll)(other, storage, 0, LIST(larger), nullptr), RUNTIME, "");
  EXPECT_EQ((*other).numel(), 0);
}

TYPED_TEST(TensorData, ATensorThatReachesBeyondItsMemoryIsNotRead) {
  float data[8];
  const at::Tensor overrun = square();
  overrun.unsafeGetTensorImpl()->set_sizes_contiguous({8});
  EXPECT_REFUSED(API(tensor_copy_to)(TENSOR(overrun), data, sizeof data), "beyond its storage");
  EXPECT_REFUSED(API(tensor_data_ptr)(TENSOR(overrun), nullptr), "beyond its storage");
  const at::Tensor sparse = at::_sparse_coo_tensor_unsafe(at::full({1, 1}, 1L << 40), at::ones({1}), {8});
  EXPECT_FAILS(API(tensor_copy_to)(TENSOR(sparse), data, sizeof data), RUNTIME, "inconsistent with indices");
}

TYPED_TEST(TensorData, ComplexMemoryMustBeAlignedToAWholeElement) {
  alignas(16) double data[3] = {};
  const capi_options complex{CAPI_DTYPE_COMPLEX128, 0, {0, 0}, false, false};
  EXPECT_REFUSED(
      API(tensor_from_buffer)(data + 1, 16, nullptr, 0, nullptr, CAPI_NONE, &complex, nullptr, nullptr, nullptr),
      "aligned to 16 bytes");
}

#if __has_include(<ATen/core/Dimname.h>)
TYPED_TEST(TensorData, CopyOutReadsANamedTensor) {
  const at::Dimname name = at::Dimname::fromSymbol(at::Symbol::dimname("n"));
  EXPECT_THAT((copied<TypeParam, uint8_t>(at::ones({2}, at::kByte).rename(name))), ElementsAre(1, 1));
}
#endif

}  // namespace
