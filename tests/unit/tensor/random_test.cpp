#include "support/layers.h"

namespace {

BOTH_LAYERS(Random);

TYPED_TEST(Random, ManualSeedSeedsTheDefaultGenerator) {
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

TYPED_TEST(Random, AGeneratorGoesOnFromAStateThatItOrAnotherGave) {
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

TYPED_TEST(Random, ADeviceWithNoGeneratorsIsAnError) {
  const capi_device meta{CAPI_DEVICE_META, -1};
  EXPECT_NE(outcome_of(API(generator_new)(&meta, nullptr)).kind, 0);
}

}  // namespace
