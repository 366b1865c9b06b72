#include "device/gpu/gpu.h"

namespace {

TEST_F(Gpu, TheAllocatorCountsCachesAndGivesBack) {
  ASSERT_OK(capi_cuda_memory_trim());
  ASSERT_OK(capi_memory_reset_peak(&c_device));
  const int64_t before = statistic("allocated_bytes.all.current");
  TENSOR block;
  int64_t live = 0;
  ASSERT_OK(allocate(kGigabyte, block.out()));
  ASSERT_OK(capi_memory_live_bytes(&c_device, &live));
  EXPECT_EQ(live, before + kGigabyte);
  block.reset();
  EXPECT_EQ(statistic("allocated_bytes.all.current"), before);
  EXPECT_EQ(statistic("allocated_bytes.all.peak"), before + kGigabyte);

  const int64_t reserved = statistic("reserved_bytes.all.current");
  ASSERT_OK(capi_cuda_memory_trim());
  ASSERT_OK(capi_memory_reset_peak(&c_device));
  EXPECT_LE(statistic("reserved_bytes.all.current"), reserved - kGigabyte);
  EXPECT_EQ(statistic("allocated_bytes.all.peak"), before);
}

TEST_F(Gpu, RunningOutOfMemoryIsItsOwnErrorAndCanBeRecoveredFrom) {
  int64_t total = 0;
  ASSERT_OK(capi_cuda_memory_info(nullptr, nullptr, &total));
  EXPECT_FAILS(allocate(2 * total, nullptr), OUT_OF_MEMORY, "out of memory");

  ASSERT_OK(capi_cuda_memory_trim());
  const int64_t limit = statistic("reserved_bytes.all.current") + (3 * kGigabyte / 2);
  ASSERT_OK(capi_cuda_memory_set_fraction(nullptr, static_cast<double>(limit) / static_cast<double>(total)));
  TENSOR first;
  TENSOR second;
  ASSERT_OK(allocate(kGigabyte, first.out()));
  EXPECT_FAILS(allocate(kGigabyte, second.out()), OUT_OF_MEMORY, "out of memory");
  first.reset();
  EXPECT_OK(allocate(kGigabyte, second.out()));
  EXPECT_REFUSED(capi_cuda_memory_set_fraction(nullptr, 2), "not from 0 to 1");
  ASSERT_OK(capi_cuda_memory_set_fraction(nullptr, 1));
}

}  // namespace
