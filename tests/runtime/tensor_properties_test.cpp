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

}  // namespace
