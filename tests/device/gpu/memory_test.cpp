#include <algorithm>

#include "device/gpu/gpu.h"

namespace {

constexpr int64_t kGigabyte = int64_t{1} << 30U;

int64_t statistic(const std::string& name) {
  char** names = nullptr;
  int64_t* values = nullptr;
  int64_t count = 0;
  EXPECT_OK(capi_cuda_memory_stats(nullptr, &names, &count, &values, nullptr));
  const std::vector<std::string> all = take_strings(names, count);
  return take_ints(values, count).at(std::ranges::find(all, name) - all.begin());
}

capi_error* allocate(int64_t bytes, capi_m_tensor* result) {
  const capi_options options{CAPI_DTYPE_UINT8, 0, c_device, false, false};
  return capi_m_empty_lo(&bytes, 1, &options, result);
}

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
