#include <THC/THC.h>

#include <span>

#include "device/host/host.h"

namespace {

TEST(Thc, ItWorksOnTheChosenGpuAndOnTheCurrentStream) {
  THCState* const state = THCState_alloc();
  ASSERT_TRUE(capi_thc_set_device(state, &kGpu1));
  THCudaInit(state);
  THFloatTensor* const host = THFloatTensor_newWithSize1d(3);
  THCudaTensor* const tensor = THCudaTensor_newWithSize1d(state, 3);
  const std::span values(THFloatTensor_data(host), 3);
  std::ranges::fill(values, 7);
  THCudaTensor_copyFloat(state, tensor, host);
  std::ranges::fill(values, 0);
  THFloatTensor_copyCuda(state, host, tensor);
  EXPECT_THAT(std::vector(values.begin(), values.end()), testing::Each(7));
  EXPECT_GT(stand_in::device_bytes(1), 0);

  const capi_stream stream = new_stream(kGpu1);
  {
    const OnStream mode(stream);
    stand_in::take_calls();
    THCudaTensor_fill(state, tensor, 1);
    THCRandom_manualSeed(state, 3);
    THCudaTensor_uniform(state, tensor, 0, 1);
  }
  EXPECT_THAT(calls_named("launch"),
              testing::AllOf(testing::SizeIs(testing::Ge(2)),
                             testing::Each(testing::Field(&stand_in::Call::stream, native(stream)))));
  EXPECT_EQ(capi_thc_error(state), nullptr);
  EXPECT_FALSE(stand_in::has_context(0));
  THCudaTensor_free(state, tensor);
  THFloatTensor_free(host);
  THCudaShutdown(state);
  THCState_free(state);
}

}  // namespace
