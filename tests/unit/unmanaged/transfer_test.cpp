#include "support/layers.h"

namespace {

BOTH_LAYERS(Transfer);

TYPED_TEST(Transfer, EachKindMovesBetweenTheLayersAndStaysTheSameObject) {
  Held<Unmanaged, capi_u_generator> generator;
  Held<Unmanaged, capi_u_generator> generator_back;
  GENERATOR moved_generator;
  ASSERT_OK(capi_u_generator_new(nullptr, generator.out()));
  ASSERT_OK(API(generator_from_unmanaged)(generator, moved_generator.out()));
  ASSERT_OK(API(generator_to_unmanaged)(moved_generator, generator_back.out()));
  EXPECT_EQ(generator_back.get(), generator.get());

  Held<Unmanaged, capi_u_storage> storage;
  Held<Unmanaged, capi_u_storage> storage_back;
  STORAGE moved_storage;
  ASSERT_OK(capi_u_storage_new(1, nullptr, storage.out()));
  ASSERT_OK(API(storage_from_unmanaged)(storage, moved_storage.out()));
  ASSERT_OK(API(storage_to_unmanaged)(moved_storage, storage_back.out()));
  EXPECT_EQ(storage_back.get(), storage.get());

  const at::Tensor tensor = at::ones({1});
  EXPECT_TRUE((*TENSOR(tensor)).is_same(tensor));
  EXPECT_EQ(tensor.use_count(), 1);
}

}  // namespace
