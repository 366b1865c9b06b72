// Generators, storages, moving between the layers, and the versions.
#include <torch/version.h>

#include "support/layers.h"

namespace {

BOTH_LAYERS(Objects);

TYPED_TEST(Objects, ManualSeedSeedsTheDefaultGenerator) {
  at::manual_seed(UINT64_MAX - 1);
  const at::Tensor expected = at::rand({3});
  ASSERT_OK(capi_manual_seed(-2));
  EXPECT_SAME(at::rand({3}), expected);

  GENERATOR generator;
  int64_t seed = 0;
  capi_device device{};
  ASSERT_OK(API(generator_default)(nullptr, generator.out()));
  ASSERT_OK(API(generator_seed)(generator, &seed));
  ASSERT_OK(API(generator_device)(generator, &device));
  EXPECT_EQ(seed, -2);
  EXPECT_EQ(device.type, CAPI_DEVICE_CPU);
}

TYPED_TEST(Objects, AGeneratorGoesOnFromAStateThatItOrAnotherGave) {
  GENERATOR usual;
  GENERATOR own;
  TENSOR state;
  TENSOR drawn;
  const int64_t size = 3;
  ASSERT_OK(API(generator_default)(nullptr, usual.out()));
  ASSERT_OK(API(generator_new)(nullptr, own.out()));
  at::randn({1});  // leaves the second number of a pair in the state
  ASSERT_OK(API(generator_state)(usual, state.out()));
  const at::Tensor expected = at::randn({size});

  const at::Tensor unaligned = at::cat({at::zeros({1}, at::kByte), *state}).slice(0, 1);
  ASSERT_OK(API(generator_set_state)(own, TENSOR(unaligned)));
  ASSERT_OK(API(randn_lG)(&size, 1, own, drawn.out()));
  EXPECT_SAME(*drawn, expected);
  ASSERT_OK(API(generator_set_state)(usual, state));
  EXPECT_FAILS(API(generator_set_state)(usual, TENSOR((*state).slice(0, 1))), RUNTIME, "size");
  EXPECT_FAILS(API(generator_set_state)(usual, TENSOR((*state).to(at::kFloat))), TYPE, "ByteTensor");
  EXPECT_SAME(at::randn({size}), expected);
}

TYPED_TEST(Objects, ADeviceWithNoGeneratorsIsAnError) {
  const capi_device meta{CAPI_DEVICE_META, -1};
  EXPECT_NE(outcome_of(API(generator_new)(&meta, nullptr)).kind, 0);
}

TYPED_TEST(Objects, ANewStorageBacksATensor) {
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

TYPED_TEST(Objects, EachKindMovesBetweenTheLayersAndStaysTheSameObject) {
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

TEST(Versions, AreThoseOfTheHeadersAndOfLibTorch) {
  int64_t abi = 0;
  char* version = nullptr;
  ASSERT_OK(capi_abi_version(&abi));
  ASSERT_OK(capi_libtorch_version(&version));
  EXPECT_EQ(abi, 1);
  EXPECT_EQ(take_string(version), TORCH_VERSION);
}

}  // namespace
