#include "support/layers.h"

namespace {

BOTH_LAYERS(TensorProperties);

TYPED_TEST(TensorProperties, ShapeAndStridesAreLibTorchs) {
  const at::Tensor view = at::empty({2, 3, 5}, at::kShort).permute({2, 0, 1});
  const TENSOR tensor(view);
  int64_t number = 0;
  int64_t* items = nullptr;
  ASSERT_OK(API(tensor_dim)(tensor, &number));
  EXPECT_EQ(number, view.dim());
  ASSERT_OK(API(tensor_numel)(tensor, &number));
  EXPECT_EQ(number, view.numel());
  ASSERT_OK(API(tensor_nbytes)(tensor, &number));
  EXPECT_EQ(number, view.nbytes());
  ASSERT_OK(API(tensor_sizes)(tensor, &items, &number));
  EXPECT_EQ(take_ints(items, number), view.sizes());
  ASSERT_OK(API(tensor_strides)(tensor, &items, &number));
  EXPECT_EQ(take_ints(items, number), view.strides());
  ASSERT_OK(API(tensor_sizes)(TENSOR(at::ones({})), &items, &number));
  EXPECT_EQ(items, nullptr);
  EXPECT_EQ(number, 0);
}

TYPED_TEST(TensorProperties, DtypeLayoutAndDeviceUseOurNumbers) {
  int32_t value = 0;
  capi_device device{};
  ASSERT_OK(API(tensor_scalar_type)(TENSOR(at::empty({1}, at::kBFloat16)), &value));
  EXPECT_EQ(value, CAPI_DTYPE_BFLOAT16);
  ASSERT_OK(API(tensor_layout)(TENSOR(at::eye(2).to_sparse_csr()), &value));
  EXPECT_EQ(value, CAPI_LAYOUT_SPARSE_CSR);
  ASSERT_OK(API(tensor_device)(TENSOR(at::empty({1}, at::kMeta)), &device));
  EXPECT_EQ(device.type, CAPI_DEVICE_META);
  EXPECT_EQ(device.index, -1);
}

TYPED_TEST(TensorProperties, OffsetAndContiguityAreLibTorchs) {
  const at::Tensor view = at::empty({3, 2, 4, 5}).contiguous(at::MemoryFormat::ChannelsLast).slice(0, 1);
  int64_t offset = 0;
  bool contiguous = true;
  ASSERT_OK(API(tensor_storage_offset)(TENSOR(view), &offset));
  EXPECT_EQ(offset, view.storage_offset());
  ASSERT_OK(API(tensor_is_contiguous)(TENSOR(view), 0, &contiguous));
  EXPECT_FALSE(contiguous);
  ASSERT_OK(API(tensor_is_contiguous)(TENSOR(view), CAPI_MEMORY_FORMAT_CHANNELS_LAST, &contiguous));
  EXPECT_TRUE(contiguous);
}

TYPED_TEST(TensorProperties, OneDimensionAndOneElementHaveTheirSizes) {
  const TENSOR tensor(at::empty({2, 3, 5}, at::kShort).permute({2, 0, 1}));
  int64_t number = 0;
  ASSERT_OK(API(tensor_size)(tensor, -1, &number));
  EXPECT_EQ(number, 3);
  ASSERT_OK(API(tensor_stride)(tensor, 1, &number));
  EXPECT_EQ(number, 15);
  ASSERT_OK(API(tensor_element_size)(tensor, &number));
  EXPECT_EQ(number, 2);
  ASSERT_OK(capi_dtype_size(CAPI_DTYPE_COMPLEX128, &number));
  EXPECT_EQ(number, 16);
  EXPECT_FAILS(API(tensor_size)(tensor, 3, &number), INDEX, "out of range");
}

TYPED_TEST(TensorProperties, AViewKnowsItsBaseAndSharesItsStorage) {
  const at::Tensor base = at::empty({1, 2, 3, 4}).contiguous(at::MemoryFormat::ChannelsLast);
  const TENSOR view(base.slice(2, 1));
  const auto ask = [](auto question, const auto&... tensors) {
    bool answer = false;
    EXPECT_OK(question(tensors..., &answer));
    return answer;
  };
  TENSOR found;
  int32_t format = 0;
  ASSERT_OK(API(tensor_base)(view, found.out()));
  EXPECT_TRUE(ask(API(tensor_is_same), found, TENSOR(base)));
  EXPECT_FALSE(ask(API(tensor_is_same), found, view));
  EXPECT_TRUE(ask(API(tensor_is_alias_of), found, view));
  EXPECT_FALSE(ask(API(tensor_is_alias_of), found, TENSOR(base.to_sparse())));
  EXPECT_FALSE(ask(API(tensor_is_quantized), view) || ask(API(tensor_is_nested), view));
  EXPECT_TRUE(ask(API(tensor_is_quantized), TENSOR(at::quantize_per_tensor(at::ones({1}), 1, 0, at::kQInt8))));
  EXPECT_TRUE(ask(API(tensor_is_nested), TENSOR(at::_nested_tensor_from_tensor_list({at::ones({1})}))));
  ASSERT_OK(API(tensor_suggest_memory_format)(view, &format));
  EXPECT_EQ(format, CAPI_MEMORY_FORMAT_CHANNELS_LAST);
  ASSERT_OK(API(tensor_base)(TENSOR(base), found.out()));
  EXPECT_EQ(found.get(), nullptr);
}

TYPED_TEST(TensorProperties, ADimensionWithNoNameHasTheWildcard) {
  const TENSOR tensor(at::empty({2, 3}));
  const auto names = [&] {
    char** items = nullptr;
    int64_t count = 0;
    bool named = false;
    EXPECT_OK(API(tensor_names)(tensor, &items, &count));
    EXPECT_OK(API(tensor_has_names)(tensor, &named));
    return std::pair(named, take_strings(items, count));
  };
  EXPECT_THAT(names(), testing::Pair(false, testing::ElementsAre("*", "*")));
#if __has_include(<ATen/core/Dimname.h>)
  const char* const given[] = {"*", "columns"};
  ASSERT_OK(API(tensor_rename__N)(tensor, LIST(given), nullptr));
  EXPECT_THAT(names(), testing::Pair(true, testing::ElementsAre("*", "columns")));
#endif
}

}  // namespace
