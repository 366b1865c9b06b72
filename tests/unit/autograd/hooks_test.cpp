#include <thread>

#include "support/callbacks.h"
#include "support/managed.h"

namespace {

BOTH_LAYERS(Hooks);

at::Tensor float_leaf() { return at::tensor({1.F, 2.F}).requires_grad_(); }

// A hook that gives what `change` makes of the gradient.
template <class TypeParam>
HookClosure<TypeParam> changing(const std::function<at::Tensor(const at::Tensor&)>& change,
                                int* destroyed = nullptr) {
  return {[=](auto grad, auto* out) { return give<TypeParam>(change(tensor_behind<TypeParam>(grad)), out); },
          destroyed};
}

// A hook that leaves the gradient alone.
template <class TypeParam>
HookClosure<TypeParam> doing(const std::function<capi_error*()>& action, int* destroyed = nullptr) {
  return {[=](auto, auto*) { return action(); }, destroyed};
}

TYPED_TEST(Hooks, EachSeesWhatTheOneBeforeGaveOnTheCallingThread) {
  const at::Tensor x = float_leaf();
  const at::Tensor middle = x * 3;
  std::thread::id thread;
  ASSERT_OK(add_hook<TypeParam>(middle, changing<TypeParam>([](const auto& grad) { return grad + 1; })));
  ASSERT_OK(
      add_hook<TypeParam>(middle, doing<TypeParam>([&] { return thread = std::this_thread::get_id(), nullptr; })));
  ASSERT_OK(add_hook<TypeParam>(middle, changing<TypeParam>([](const auto& grad) { return grad * 10; })));
  ASSERT_OK(backward<TypeParam>(middle));
  EXPECT_SAME(x.grad(), at::full({2}, 60.F));
  EXPECT_EQ(thread, std::this_thread::get_id());
}

TYPED_TEST(Hooks, OneWhoseHandleWasDroppedStillRunsAndIsDestroyedOnceWithItsTensor) {
  int destroyed = 0;
  {
    const at::Tensor x = float_leaf();
    HOOK hook;
    ASSERT_OK(add_hook<TypeParam>(x, changing<TypeParam>([](const auto& grad) { return -grad; }, &destroyed),
                                  hook.out()));
    hook.reset();
    ASSERT_OK(backward<TypeParam>(x * 2));
    EXPECT_SAME(x.grad(), at::full({2}, -2.F));
    EXPECT_EQ(destroyed, 0);
  }
  EXPECT_EQ(destroyed, 1);
}

TYPED_TEST(Hooks, RemovalTakesOnlyThatHookEvenAfterAnInPlaceChangeOrOnceTheTensorIsGone) {
  int destroyed = 0;
  HOOK before;
  HOOK after;
  {
    const at::Tensor x = float_leaf();
    const at::Tensor middle = x * 1;
    ASSERT_OK(add_hook<TypeParam>(middle, changing<TypeParam>([](const auto& g) { return g * 5; }, &destroyed),
                                  before.out()));
    middle.mul_(2);
    ASSERT_OK(add_hook<TypeParam>(middle, changing<TypeParam>([](const auto& g) { return g + 2; }, &destroyed),
                                  after.out()));
    ASSERT_OK(API(hook_remove)(before));
    ASSERT_OK(API(hook_remove)(before));
    EXPECT_EQ(destroyed, 1);
    ASSERT_OK(backward<TypeParam>(middle));
    EXPECT_SAME(x.grad(), at::full({2}, 6.F));
  }
  EXPECT_EQ(destroyed, 2) << "the handle keeps nothing alive";
  EXPECT_OK(API(hook_remove)(after));
}

TYPED_TEST(Hooks, OneMayRemoveItselfAndAddAnother) {
  const at::Tensor x = float_leaf();
  int destroyed = 0;
  HOOK hook;
  const auto replace = [&] {
    EXPECT_OK(API(hook_remove)(hook));
    EXPECT_EQ(destroyed, 0) << "it is still running";
    return add_hook<TypeParam>(x, changing<TypeParam>([](const auto& grad) { return grad * 10; }));
  };
  ASSERT_OK(add_hook<TypeParam>(x, doing<TypeParam>(replace, &destroyed), hook.out()));
  ASSERT_OK(backward<TypeParam>(x * 1));
  EXPECT_EQ(destroyed, 1);
  ASSERT_OK(backward<TypeParam>(x * 1));
  EXPECT_SAME(x.grad(), at::full({2}, 11.F));
}

TYPED_TEST(Hooks, TheErrorThatOneReturnsIsWhatBackwardReturns) {
  const at::Tensor x = float_leaf();
  const at::Tensor written = at::ones({2});
  capi_error* const error = capi_error_new(CAPI_ERROR_IO, "the log is full");
  const auto write_and_fail = [&](auto, auto* out) { return give<TypeParam>(written, out), error; };
  ASSERT_OK(add_hook<TypeParam>(x, {write_and_fail}));
  capi_error* const returned = backward<TypeParam>(x * 2);
  EXPECT_EQ(returned, error);
  EXPECT_FAILS(returned, IO, "the log is full");
  EXPECT_EQ(written.use_count(), 1);
  EXPECT_FALSE(x.grad().defined());
}

TYPED_TEST(Hooks, AReplacementOfAnotherShapeIsAnError) {
  const at::Tensor x = float_leaf();
  ASSERT_OK(add_hook<TypeParam>(x, changing<TypeParam>([](const auto& grad) { return grad.sum(); })));
  EXPECT_FAILS(backward<TypeParam>(x * 2), CALLBACK,
               "gave [] float32 on cpu in place of a gradient of [2] float32");
}

TYPED_TEST(Hooks, ARefusedOneIsDestroyedOnce) {
  int destroyed = 0;
  EXPECT_REFUSED(add_hook<TypeParam>(at::ones({1}), {nullptr, &destroyed}), "does not require a gradient");
  EXPECT_EQ(destroyed, 1);
}

TYPED_TEST(Hooks, OneCannotLeaveItsCallersModeAndItsOwnEndWithIt) {
  const at::Tensor x = float_leaf();
  int64_t outer = 0;
  ASSERT_OK(capi_mode_enter_enable_grad(&outer));
  ASSERT_OK(add_hook<TypeParam>(x, doing<TypeParam>([&] {
                                  EXPECT_REFUSED(capi_mode_leave(outer), "outside this callback");
                                  return capi_mode_enter_inference(true, nullptr);
                                })));
  ASSERT_OK(add_hook<TypeParam>(x, doing<TypeParam>([] {
                                  EXPECT_FALSE(c10::InferenceMode::is_enabled());
                                  return nullptr;
                                })));
  EXPECT_OK(backward<TypeParam>(x * 2));
  EXPECT_OK(capi_mode_leave(outer));
}

// The engine would move the innermost passes to a thread of its own.
TYPED_TEST(Hooks, BackwardWithinBackwardStaysOnTheThreadOrSaysWhyNot) {
  std::set<std::thread::id> threads;
  std::function<capi_error*(int)> nest = [&](int levels) -> capi_error* {
    threads.insert(std::this_thread::get_id());
    if (levels == 0) return nullptr;
    const c10::AutoGradMode recording(true);
    const at::Tensor x = float_leaf();
    EXPECT_OK(add_hook<TypeParam>(x, doing<TypeParam>([&] { return nest(levels - 1); })));
    return backward<TypeParam>(x * 2);
  };
  EXPECT_OK(nest(61));
  EXPECT_FAILS(nest(62), UNSUPPORTED, "autograd_set_multithreading");
  EXPECT_EQ(threads.size(), 1);

  bool multithreaded = false;
  ASSERT_OK(capi_autograd_set_multithreading(true));
  EXPECT_OK(capi_autograd_multithreading(&multithreaded));
  EXPECT_TRUE(multithreaded);
  EXPECT_OK(nest(62));
  EXPECT_EQ(threads.size(), 2);
  ASSERT_OK(capi_autograd_set_multithreading(false));
}

TYPED_TEST(Hooks, EveryWayIntoTheEngineKeepsItOffTheDevicesThreads) {
  const at::Tensor x = float_leaf();
  int calls = 0;
  const auto is_multithreaded = [] { return c10::AutogradState::get_tls_state().get_multithreading_enabled(); };
  ASSERT_OK(add_hook<TypeParam>(x, doing<TypeParam>([&] { return calls += is_multithreaded() ? 0 : 1, nullptr; })));
  ASSERT_OK(backward<TypeParam>(x.sum()));
  ASSERT_OK(API(tensor__backward_l)(TENSOR(x.sum()), nullptr, 0));
  ASSERT_OK(API(autograd_backward)(LIST_OF(x.sum()), nullptr, 0, nullptr, 0, nullptr, false));
  ASSERT_OK(API(autograd_grad)(LIST_OF(x.sum()), LIST_OF(x), nullptr, 0, nullptr, false, false, nullptr, nullptr));
  EXPECT_EQ(calls, 4);
  EXPECT_TRUE(is_multithreaded());
}

using ManagedHooks = NoLeaks;

TEST_F(ManagedHooks, TheArgumentEndsWithTheCallAndMayBeGivenBack) {
  const at::Tensor x = float_leaf();
  capi_m_tensor kept = nullptr;
  ASSERT_OK(
      add_hook<Managed>(x, {[&](capi_m_tensor grad, capi_m_tensor* out) { return *out = kept = grad, nullptr; }}));
  ASSERT_OK(backward<Managed>(x * 2));
  EXPECT_SAME(x.grad(), at::full({2}, 2.F));
  EXPECT_FALSE(is_live(kept));
}

TEST_F(ManagedHooks, AScopeLeftOpenEndsWithTheCallButItsResultIsTaken) {
  const at::Tensor x = float_leaf();
  const int64_t outer = enter_scope();
  ASSERT_OK(add_hook<Managed>(x, {[&](capi_m_tensor grad, capi_m_tensor* out) {
                                EXPECT_REFUSED(capi_m_scope_leave(outer), "outside this callback");
                                enter_scope();
                                new_tensor();
                                return capi_m_neg_t(grad, out);
                              }}));
  ASSERT_OK(backward<Managed>(x * 2));
  EXPECT_SAME(x.grad(), at::full({2}, -2.F));
  EXPECT_OK(capi_m_scope_leave(outer));
}

TEST_F(ManagedHooks, AResultThatIsStaleOrOfTheOtherLayerIsAnError) {
  capi_m_tensor stale = new_tensor();
  capi_m_release(stale);
  const at::Tensor x = float_leaf();
  const at::Tensor y = float_leaf();
  ASSERT_OK(add_hook<Managed>(x, {[&](auto, auto* out) { return *out = stale, nullptr; }}));
  ASSERT_OK(add_hook<Unmanaged>(
      y, {[&](auto, auto* out) { return *out = reinterpret_cast<capi_u_tensor>(stale), nullptr; }}));
  EXPECT_FAILS(backward<Managed>(x * 2), INVALID_HANDLE, "'replacement' is a handle that has been released");
  EXPECT_FAILS(backward<Managed>(y * 2), CALLBACK, "an unmanaged callback gave a managed handle");
}

}  // namespace
