#include <ATen/autocast_mode.h>

#include <thread>

#include "support/layers.h"
#include "support/managed.h"

namespace {

class Contexts : public NoLeaks {
 protected:
  void SetUp() override {
    ASSERT_OK(capi_context_new(&first));
    ASSERT_OK(capi_context_new(&second));
  }
  void TearDown() override {
    use(nullptr);
    capi_context_release(first);
    capi_context_release(second);
    NoLeaks::TearDown();
  }

  static capi_context* use(capi_context* context) {
    capi_context* previous = nullptr;
    EXPECT_OK(capi_context_switch(context, &previous));
    return previous;
  }

  capi_context* first = nullptr;
  capi_context* second = nullptr;
};

TEST_F(Contexts, TwoCoroutinesLeaveTheirScopesInAnyOrder) {
  EXPECT_EQ(use(first), nullptr);
  const int64_t first_scope = enter_scope();
  capi_m_tensor of_first = new_tensor();
  EXPECT_EQ(use(second), first);
  const int64_t second_scope = enter_scope();
  capi_m_tensor of_second = new_tensor();
  EXPECT_REFUSED(capi_m_scope_leave(first_scope), "another context");
  use(first);
  EXPECT_EQ(use(first), first);
  ASSERT_OK(capi_m_scope_leave(first_scope));
  EXPECT_FALSE(is_live(of_first));
  EXPECT_TRUE(is_live(of_second));
  use(second);
  ASSERT_OK(capi_m_scope_leave(second_scope));
}

TEST_F(Contexts, ModesDoNotLeakToABystander) {
  const at::Tensor weight = at::ones({2, 2}).requires_grad_();
  const auto product = [&] {
    HeldTensor<Unmanaged> result;
    EXPECT_OK(capi_u_mm_tt(raw(weight), raw(weight), result.out()));
    return *result;
  };
  const at::Tensor plain = at::mm(weight, weight);
  use(first);
  EXPECT_SAME(product(), plain);
  at::GradMode::set_enabled(false);
  at::autocast::set_autocast_enabled(at::kCPU, true);
  at::autocast::set_autocast_dtype(at::kCPU, at::kHalf);
  use(second);
  EXPECT_SAME(product(), plain);
  {
    const c10::InferenceMode inference;
    use(nullptr);
    EXPECT_SAME(product(), plain);
    use(first);
    EXPECT_SAME(product(), at::full({2, 2}, 2, at::kHalf));
    use(second);
    EXPECT_TRUE(product().is_inference());
  }
}

TEST_F(Contexts, OneMovesBetweenThreadsButIsInUseOnOneAtATime) {
  use(first);
  const int64_t scope = enter_scope();
  at::GradMode::set_enabled(false);
  std::thread([&] { EXPECT_REFUSED(capi_context_switch(first, nullptr), "in use on another thread"); }).join();
  use(nullptr);
  std::thread([&] {
    use(first);
    EXPECT_FALSE(at::GradMode::is_enabled());
    EXPECT_OK(capi_m_scope_leave(scope));
  }).join();
  use(first);  // the thread let go of it when it ended
  EXPECT_FALSE(at::GradMode::is_enabled());
}

TEST_F(Contexts, ReleasingOneLeavesItsScopesOnceNoThreadUsesIt) {
  use(first);
  enter_scope();
  capi_m_tensor of_first = new_tensor();
  use(second);
  enter_scope();
  capi_m_tensor of_second = new_tensor();
  std::thread(capi_context_release, std::exchange(first, nullptr)).join();
  std::thread(capi_context_release, std::exchange(second, nullptr)).join();
  EXPECT_FALSE(is_live(of_first));
  EXPECT_TRUE(is_live(of_second));
  EXPECT_EQ(use(nullptr), nullptr);
  EXPECT_FALSE(is_live(of_second));
}

}  // namespace
