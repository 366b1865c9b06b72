// A host with a collector, played by hand: its garbage is released only when it collects.
#include "support/layers.h"
#include "support/managed.h"

namespace {

constexpr int64_t kMegabyte = 1'000'000;
constexpr int64_t kBudget = 40 * kMegabyte;

class Pressure : public NoLeaks {
 protected:
  void SetUp() override {
    ASSERT_OK(capi_memory_set_budget(nullptr, &kBudget));
    ASSERT_OK(capi_memory_reset_peak(nullptr));
  }
  void TearDown() override {
    for (const auto* handles : {&garbage, &found, &kept}) capi_m_release_array(LIST(*handles));
    EXPECT_OK(capi_memory_set_budget(nullptr, nullptr));
    NoLeaks::TearDown();
  }

  static bool due() {
    bool answer = false;
    EXPECT_OK(capi_memory_collection_due(&answer));
    return answer;
  }

  static int64_t peak() {
    int64_t bytes = 0;
    EXPECT_OK(capi_memory_peak_bytes(nullptr, &bytes));
    return bytes;
  }

  static capi_m_tensor megabyte() { return new_tensor(kMegabyte / 4); }

  // A late host, like GHC, runs the finalizers of one collection at the next.
  void poll(bool late = false) {
    if (!due()) return;
    ++collections;
    if (late) std::swap(garbage, found);
    capi_m_release_array(LIST(garbage));
    garbage.clear();
    EXPECT_OK(capi_memory_collected());
  }

  std::vector<capi_m_tensor> garbage;
  std::vector<capi_m_tensor> found;
  std::vector<capi_m_tensor> kept;
  int collections = 0;
};

TEST_F(Pressure, ACollectionIsDueFromPassingTheBudgetUntilTheHostHasCollected) {
  kept.push_back(new_tensor((kBudget - live_bytes()) / 4));
  EXPECT_FALSE(due());
  kept.push_back(new_tensor(1));
  EXPECT_TRUE(due());
  EXPECT_TRUE(due());
  ASSERT_OK(capi_memory_collected());
  EXPECT_FALSE(due());
  ASSERT_OK(capi_memory_set_budget(nullptr, &kBudget));
  EXPECT_TRUE(due());
  ASSERT_OK(capi_memory_set_budget(nullptr, nullptr));
  EXPECT_FALSE(due());
  const int64_t negative = -1;
  EXPECT_REFUSED(capi_memory_set_budget(nullptr, &negative), "'bytes' is negative");
}

TEST_F(Pressure, ALoopThatMakesOnlyGarbageStaysAtTheBudget) {
  for (int i = 0; i < 400; ++i) {
    garbage.push_back(megabyte());
    poll();
  }
  EXPECT_LE(peak(), kBudget + kMegabyte);
  EXPECT_LE(collections, 10);
}

TEST_F(Pressure, LateFinalizersNeitherRunAwayNorCauseAStorm) {
  for (int i = 0; i < 1000; ++i) {
    garbage.push_back(megabyte());
    poll(true);
  }
  EXPECT_LE(peak(), (kBudget * 3 / 2) + (3 * kMegabyte));
  EXPECT_LE(collections, 1000 * kMegabyte / (kBudget / 3));
}

TEST_F(Pressure, ScalarLossesWithLargeGraphsAreSeen) {
  const at::Tensor weight = at::ones({kMegabyte}).requires_grad_();
  for (int i = 0; i < 50; ++i) {
    ASSERT_OK(capi_m_tensor_from_unmanaged(raw(weight.exp().sum()), &garbage.emplace_back()));
    poll();
  }
  EXPECT_LE(peak(), kBudget + (5 * kMegabyte));
}

TEST_F(Pressure, LiveDataThatReallyIsLargeIsNotAskedAboutAgainAndAgain) {
  for (int i = 0; i < 200; ++i) {
    kept.push_back(megabyte());
    poll();
  }
  EXPECT_EQ(collections, 4) << "just past 40, 60, 90 and 135 MB";
  poll();
  for (int i = 0; i < 1000; ++i) {
    garbage.push_back(new_tensor(1));
    poll();
  }
  EXPECT_EQ(collections, 4);

  // Once that data has gone, the budget holds again.
  capi_m_release_array(LIST(kept));
  EXPECT_FALSE(due());
  garbage.push_back(new_tensor((kBudget / 4) + 1));
  EXPECT_TRUE(due());
}

}  // namespace
