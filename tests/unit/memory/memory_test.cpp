#include "support/layers.h"
#include "support/managed.h"

namespace {

using TypeParam = Managed;
using Memory = NoLeaks;

int64_t peak_bytes() {
  int64_t bytes = -1;
  EXPECT_OK(capi_memory_peak_bytes(nullptr, &bytes));
  return bytes;
}

TEST_F(Memory, BytesAreCountedOnceHoweverManyHandlesShareThem) {
  const int64_t before = live_bytes();
  ASSERT_OK(capi_memory_reset_peak(nullptr));
  EXPECT_EQ(peak_bytes(), before);
  for (const bool original_first : {true, false}) {
    capi_m_tensor tensor = new_tensor(1001);
    capi_m_tensor view = nullptr;
    ASSERT_OK(capi_m_select_tll(tensor, 0, 0, &view));
    capi_m_release(original_first ? tensor : view);
    EXPECT_EQ(live_bytes(), before + 4004);
    capi_m_release(original_first ? view : tensor);
    EXPECT_EQ(live_bytes(), before);
  }
  EXPECT_EQ(peak_bytes(), before + 4004);
}

TEST_F(Memory, TheGraphBehindAScalarIsCounted) {
  const at::Tensor weight = at::ones({250'000}).requires_grad_();
  const int64_t before = live_bytes();
  const TENSOR loss(weight.exp().sum());  // exp keeps its result for the backward pass
  EXPECT_EQ(live_bytes(), before + 1'000'000 + 4);
}

TEST_F(Memory, AConvolutionGivesBackAllThatItTook) {
  const auto convolve = [] { at::conv2d(at::ones({4, 16, 32, 32}), at::ones({16, 16, 3, 3})); };
  convolve();
  const int64_t before = live_bytes();
  convolve();
  EXPECT_EQ(live_bytes(), before);
}

TEST_F(Memory, ADeviceWithNoMemoryHasNoneAndAMissingOneIsAnError) {
  const capi_device meta{CAPI_DEVICE_META, -1};
  const capi_device missing{CAPI_DEVICE_CUDA, 100};
  int64_t bytes = -1;
  ASSERT_OK(capi_memory_live_bytes(&meta, &bytes));
  EXPECT_EQ(bytes, 0);
  EXPECT_NE(outcome_of(capi_memory_peak_bytes(&missing, &bytes)).kind, 0);
  EXPECT_NE(outcome_of(capi_memory_set_budget(&missing, &bytes)).kind, 0);
}

}  // namespace
