#include "device/host/host.h"

namespace {

int64_t seed_of(const capi_device& where) {
  GENERATOR generator;
  int64_t seed = 0;
  EXPECT_OK(API(generator_default)(&where, generator.out()));
  EXPECT_OK(API(generator_seed)(generator, &seed));
  return seed;
}

TEST(Fork, SettingsAndFiguresLeaveTheGpusToAChild) {
  int64_t bytes = -1;
  bool due = true;
  ASSERT_OK(capi_manual_seed(1));
  ASSERT_OK(capi_cuda_manual_seed(nullptr, 2));
  ASSERT_OK(capi_cuda_set_tf32(true, true));
  ASSERT_OK(capi_cuda_tf32(nullptr, nullptr));
  ASSERT_OK(capi_cuda_set_cudnn(true, true, true));
  ASSERT_OK(capi_cuda_cudnn(nullptr, nullptr, nullptr));
  ASSERT_OK(capi_cuda_memory_trim());
  ASSERT_OK(capi_memory_cache_trim());
  ASSERT_OK(capi_cuda_plugin_path(nullptr));
  for (const capi_device& gpu : {kCurrentGpu, kGpu1}) {
    ASSERT_OK(capi_memory_live_bytes(&gpu, &bytes));
    ASSERT_OK(capi_memory_set_budget(&gpu, &kGigabyte));
    ASSERT_OK(capi_memory_peak_bytes(&gpu, nullptr));
    ASSERT_OK(capi_memory_reset_peak(&gpu));
  }
  ASSERT_OK(capi_memory_collection_due(&due));
  ASSERT_OK(capi_memory_collected());
  EXPECT_EQ(std::pair(bytes, due), std::pair(int64_t{0}, false));
  EXPECT_FALSE(stand_in::driver_has_started());
  EXPECT_TRUE(passes_in_a_child([] {
    launch_one();
    EXPECT_EQ(seed_of(kGpu0), 2);
    EXPECT_EQ(seed_of(kGpu1), 1);
  }));
}

TEST(Fork, TheLastSeedHoldsFromTheFirstDrawEvenIfLibTorchMakesIt) {
  ASSERT_OK(capi_cuda_manual_seed(nullptr, 2));
  ASSERT_OK(capi_manual_seed(3));
  at::rand({4}, at::kCUDA);
  const at::Generator& drawn_from = at::detail::getCUDAHooks().getDefaultGenerator(0);
  EXPECT_EQ(drawn_from.current_seed(), 3);
  EXPECT_GT(drawn_from.get_offset(), 0);
  ASSERT_OK(capi_manual_seed(4));
  EXPECT_EQ(std::pair(seed_of(kGpu0), seed_of(kGpu1)), (std::pair<int64_t, int64_t>(4, 4)));
}

TEST(Fork, WhatWasSetForAGpuThatIsNotThereDoesNoHarm) {
  const int64_t absent = stand_in::kDevices;
  const capi_device device{CAPI_DEVICE_CUDA, stand_in::kDevices};
  ASSERT_OK(capi_cuda_manual_seed(&absent, 1));
  ASSERT_OK(capi_memory_set_budget(&device, &kGigabyte));
  launch_one();
  EXPECT_OK(capi_memory_collection_due(nullptr));
  EXPECT_REFUSED(capi_cuda_manual_seed(&absent, 1), "the GPUs are from 0 to 1");
  EXPECT_REFUSED(capi_memory_live_bytes(&device, nullptr), "there are 2 such devices");
}

TEST(Fork, AChildOfAProcessThatUsedAGpuSeedsTheCpuAndIsToldOfTheRest) {
  Held<Managed, capi_m_event> event;
  const capi_stream stream = new_stream(kGpu0);
  ASSERT_OK(API(event_new)(CAPI_DEVICE_CUDA, false, event.out()));
  ASSERT_OK(API(event_record)(event, &stream));
  EXPECT_TRUE(passes_in_a_child([&] {
    EXPECT_OK(capi_manual_seed(5));
    EXPECT_EQ(seed_of({CAPI_DEVICE_CPU, -1}), 5);
    EXPECT_OK(capi_memory_cache_trim());
    EXPECT_FAILS(capi_cuda_manual_seed(nullptr, 1), UNSUPPORTED, "was forked");
    EXPECT_FAILS(capi_cuda_synchronize(nullptr), UNSUPPORTED, "was forked");
    event.reset();
  }));
}

}  // namespace
