// Linked to LibTorch's CPU part alone, which is all that a CPU build of it has.
#include <gmock/gmock.h>

#include "process/cuda_presence.h"

namespace {

TEST(CpuLibTorch, HasNoGpusAndIsBlamedForIt) {
  EXPECT_EQ(capi::gpu_count(), 0);
  EXPECT_THAT(capi::why_no_cuda(), testing::HasSubstr("this LibTorch is a CPU build"));
}

}  // namespace
