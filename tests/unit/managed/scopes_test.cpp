#include <thread>

#include "support/layers.h"
#include "support/managed.h"

namespace {

using Scopes = NoLeaks;

TEST_F(Scopes, LeavingReleasesWhatWasMadeInsideAndALateFinalizerIsHarmless) {
  capi_m_tensor outside = new_tensor(3);
  const int64_t scope = enter_scope();
  capi_m_tensor* pieces = nullptr;
  int64_t count = 0;
  capi_m_tensor inside = new_tensor();
  ASSERT_OK(capi_m_unbind_t(outside, &pieces, &count));
  ASSERT_OK(capi_m_generator_new(nullptr, std::array<capi_m_generator, 1>().data()));
  ASSERT_OK(capi_m_scope_leave(scope));
  EXPECT_FALSE(is_live(inside));
  EXPECT_FALSE(is_live(pieces[2]));

  capi_m_tensor later = new_tensor();
  capi_m_release(inside);
  capi_m_release_array(pieces, count);
  capi_free(pieces);
  EXPECT_TRUE(is_live(outside));
  EXPECT_TRUE(is_live(later));
  capi_m_release(outside);
  capi_m_release(later);
}

TEST_F(Scopes, AHandleEscapesOneLevelAndADetachedOneAllOfThem) {
  const int64_t outer = enter_scope();
  capi_m_tensor of_outer = new_tensor();
  const int64_t inner = enter_scope();
  capi_m_tensor escaped = new_tensor();
  capi_m_tensor detached = new_tensor();
  ASSERT_OK(capi_m_scope_escape(escaped));
  ASSERT_OK(capi_m_scope_escape(of_outer));
  ASSERT_OK(capi_m_scope_escape(nullptr));
  ASSERT_OK(capi_m_scope_detach(detached));
  ASSERT_OK(capi_m_scope_leave(inner));
  EXPECT_TRUE(is_live(escaped));
  ASSERT_OK(capi_m_scope_leave(outer));
  EXPECT_FALSE(is_live(escaped));
  EXPECT_FALSE(is_live(of_outer));
  EXPECT_TRUE(is_live(detached));
  EXPECT_FAILS(capi_m_scope_escape(escaped), INVALID_HANDLE, "scope_escape: argument 'handle'");
  EXPECT_FAILS(capi_m_scope_detach(escaped), INVALID_HANDLE, "scope_detach: argument 'handle'");
  capi_m_release(detached);
}

TEST_F(Scopes, OneIsLeftOnlyInOrderOnceAndOnItsOwnThread) {
  const int64_t outer = enter_scope();
  const int64_t inner = enter_scope();
  capi_m_tensor tensor = new_tensor();
  EXPECT_REFUSED(capi_m_scope_leave(outer), "must be left first");
  std::thread([&] {
    const int64_t own = enter_scope();
    EXPECT_REFUSED(capi_m_scope_leave(inner), "another thread");
    EXPECT_OK(capi_m_scope_leave(own));
  }).join();
  EXPECT_TRUE(is_live(tensor));
  ASSERT_OK(capi_m_scope_leave(inner));
  EXPECT_REFUSED(capi_m_scope_leave(inner), "has been left");
  ASSERT_OK(capi_m_scope_leave(outer));
}

TEST_F(Scopes, AnotherThreadsHandlesAreNotOwnedAndAThreadThatEndsLeavesItsScopes) {
  const int64_t scope = enter_scope();
  capi_m_tensor unscoped = nullptr;
  capi_m_tensor abandoned = nullptr;
  std::thread([&] {
    unscoped = new_tensor();
    enter_scope();
    abandoned = new_tensor();
  }).join();
  EXPECT_FALSE(is_live(abandoned));
  ASSERT_OK(capi_m_scope_leave(scope));
  EXPECT_TRUE(is_live(unscoped));
  capi_m_release(unscoped);
}

TEST_F(Scopes, ADeleterThatRunsDuringALeaveMayUseTheLibrary) {
  const capi_options options{CAPI_DTYPE_FLOAT32, 0, {0, 0}, false, false};
  float value = 0;
  capi_m_tensor wrapped = nullptr;
  capi_m_tensor made_by_deleter = nullptr;
  const int64_t outer = enter_scope();
  const int64_t inner = enter_scope();
  const auto deleter = [](void* result) {
    EXPECT_OK(capi_m_scope_leave(enter_scope()));
    *static_cast<capi_m_tensor*>(result) = new_tensor();
  };
  ASSERT_OK(capi_m_tensor_from_buffer(&value, 4, nullptr, 0, nullptr, CAPI_NONE, &options, &made_by_deleter,
                                      deleter, &wrapped));
  ASSERT_OK(capi_m_scope_leave(inner));
  EXPECT_TRUE(is_live(made_by_deleter));
  ASSERT_OK(capi_m_scope_leave(outer));
}

}  // namespace
