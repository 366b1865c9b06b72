#include "device/host/host.h"

namespace {

constexpr capi_device kCpu{CAPI_DEVICE_CPU, -1};

int64_t live_bytes(const capi_device& where) {
  int64_t bytes = -1;
  EXPECT_OK(capi_memory_live_bytes(&where, &bytes));
  return bytes;
}

bool collection_is_due() {
  bool due = false;
  EXPECT_OK(capi_memory_collection_due(&due));
  return due;
}

TEST(Memory, EachGpuHasItsOwnCountAndBudget) {
  TENSOR first;
  TENSOR second;
  ASSERT_OK(capi_memory_set_budget(&kGpu1, &kGigabyte));
  ASSERT_OK(allocate(4 * kGigabyte, first.out(), kGpu0));
  EXPECT_FALSE(collection_is_due());
  ASSERT_OK(allocate(2 * kGigabyte, second.out(), kGpu1));
  EXPECT_EQ(std::pair(live_bytes(kGpu0), live_bytes(kGpu1)), std::pair(4 * kGigabyte, 2 * kGigabyte));
  EXPECT_TRUE(collection_is_due());
  second.reset();
  EXPECT_FALSE(collection_is_due());
}

TEST(Memory, PinnedMemoryCountsAsTheCpusAndEitherTrimFreesIt) {
  for (const auto trim : {capi_cuda_memory_trim, capi_memory_cache_trim}) {
    const int64_t before = live_bytes(kCpu);
    for (int round = 0; round < 2; ++round) {  // the second takes the blocks from the cache
      std::array<TENSOR, 2> pinned;
      for (TENSOR& one : pinned) ASSERT_OK(allocate(kGigabyte, one.out(), kCpu, true));
      EXPECT_TRUE((*pinned[0]).is_pinned());
      EXPECT_EQ(live_bytes(kCpu), before + (2 * kGigabyte));
      EXPECT_TRUE(collection_is_due());
    }
    EXPECT_EQ(live_bytes(kCpu), before);
    EXPECT_EQ(stand_in::pinned_bytes(), 2 * kGigabyte);
    ASSERT_OK(trim());
    EXPECT_EQ(stand_in::pinned_bytes(), 0);
  }
}

TEST(Memory, PinnedMemoryIsKeptUntilACopyFromItIsOver) {
  TENSOR pinned;
  TENSOR on_gpu;
  ASSERT_OK(allocate(1024, pinned.out(), kCpu, true));
  ASSERT_OK(allocate(1024, on_gpu.out()));
  stand_in::set_busy(true);
  ASSERT_OK(API(tensor_copy__tb)(on_gpu, pinned, true, nullptr));
  pinned.reset();
  for (const bool busy : {true, false}) {
    stand_in::set_busy(busy);
    ASSERT_OK(capi_cuda_memory_trim());
    EXPECT_EQ(stand_in::pinned_bytes(), busy ? 1024 : 0);
  }
}

TEST(Memory, ATorchScriptModelThatRunsOutOfItSaysSo) {
  Held<Managed, capi_m_script_module> module;
  ASSERT_OK(API(script_module_new)("Greedy", module.out()));
  ASSERT_OK(API(script_module_define)(
      module, "def forward(self):\n  return torch.empty([100000000000], device=torch.device('cuda'))\n"));
  EXPECT_FAILS(API(script_module_call)(module, "forward", nullptr, 0, nullptr, 0, nullptr), OUT_OF_MEMORY,
               "CUDA out of memory");
}

}  // namespace
