#include "support/layers.h"

namespace {

BOTH_LAYERS(Storages);

TYPED_TEST(Storages, ANewStorageBacksATensor) {
  STORAGE storage;
  int64_t size = 0;
  void* data = nullptr;
  capi_device device{};
  const at::Tensor tensor = at::empty({0});
  ASSERT_OK(API(storage_new)(24, nullptr, storage.out()));
  ASSERT_OK(API(tensor_set__S)(TENSOR(tensor), storage, nullptr));
  ASSERT_OK(API(storage_nbytes)(storage, &size));
  ASSERT_OK(API(storage_data_ptr)(storage, &data));
  ASSERT_OK(API(storage_device)(storage, &device));
  EXPECT_EQ(size, 24);
  EXPECT_EQ(tensor.numel(), 6);
  EXPECT_EQ(data, tensor.data_ptr());
  EXPECT_EQ(device.type, CAPI_DEVICE_CPU);
  EXPECT_REFUSED(API(storage_new)(-1, nullptr, nullptr), "'nbytes' is negative");
  EXPECT_REFUSED(API(tensor_storage)(TENSOR(at::eye(2).to_sparse()), nullptr), "no storage");
}

}  // namespace
