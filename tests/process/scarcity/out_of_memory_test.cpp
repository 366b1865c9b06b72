// Running out of memory is an error of its own kind, which loses nothing and allows a retry.
#include <c10/util/ScopeExit.h>
#include <sys/resource.h>
#include <unistd.h>

#include <fstream>
#include <thread>

#include "process/scarcity/failing_malloc.h"
#include "support/layers.h"
#include "support/managed.h"

namespace {

BOTH_LAYERS(InjectedFailure);

// Fails each allocation of `call` in turn, until it has none left to fail. `call` frees what it is given.
template <class Call>
void fail_each_allocation(Call call) {
  // The cache would hide some allocations, and keep what looks like a leak.
  ASSERT_OK(capi_memory_cache_set_enabled(false));
  const auto restore = c10::make_scope_exit([] { EXPECT_OK(capi_memory_cache_set_enabled(true)); });
  ASSERT_OK(call());
  for (const bool keep_failing : {false, true}) {
    for (int64_t successes = 0;; ++successes) {
      const auto state = [] { return std::tuple(capi_m_live_handles(), live_bytes(), outstanding_blocks()); };
      const auto attempt = [&] {
        malloc_plan() = {.successes_left = successes, .keep_failing = keep_failing};
        capi_error* error = call();
        const int32_t kind = capi_error_kind(error);
        capi_error_release(error);
        return std::pair(kind, std::exchange(malloc_plan(), {}).failures);
      };
      attempt();  // some things are made once, the first time that a path is taken; a leak comes every time
      const auto before = state();
      const auto [kind, failures] = attempt();
      const auto after = state();
      ASSERT_EQ(after, before) << "after " << successes << " allocations";
      ASSERT_EQ(kind, failures > 0 ? CAPI_ERROR_OUT_OF_MEMORY : 0) << "after " << successes << " allocations";
      if (failures > 0) continue;
      ASSERT_GT(successes, 0);
      break;
    }
  }
}

TYPED_TEST(InjectedFailure, AtEachAllocationOfACallWithAListResultLeaksNothing) {
  const at::Tensor input = at::ones({2});
  const TENSOR held(input);
  const std::vector<typename TypeParam::Tensor> list(300, held);  // too many for a managed call's own stack
  fail_each_allocation([&] {
    TENSORS results;
    capi_error* error = API(_foreach_neg_l)(LIST(list), &results.items, &results.count);
    EXPECT_TRUE(error == nullptr || (results.items == nullptr && results.count == 0));
    return error;
  });
  EXPECT_EQ(input.use_count(), 2);
}

TYPED_TEST(InjectedFailure, AtEachAllocationOfAddingAHookDestroysItsContextOnce) {
  const TENSOR held(at::ones({2}).requires_grad_());
  fail_each_allocation([&] {
    int destroyed = 0;
    HOOK hook;
    capi_error* error = API(tensor_register_hook)(
        held, [](void*, typename TypeParam::Tensor, typename TypeParam::Tensor*) -> capi_error* { return nullptr; },
        &destroyed, [](void* count) { ++*static_cast<int*>(count); }, hook.out());
    if (error == nullptr) error = API(hook_remove)(hook);
    EXPECT_EQ(destroyed, 1);
    return error;
  });
}

TYPED_TEST(InjectedFailure, AtEachAllocationOfACallWithSeveralListsLeaksNothing) {
  const TENSOR held(at::ones({2}));
  const TENSOR found(at::zeros({1}));
  const TENSOR scale(at::ones({1}));
  const typename TypeParam::Tensor list[] = {held, held};
  fail_each_allocation([&] {
    TENSORS results;
    TENSOR flag;
    capi_error* error = API(_amp_foreach_non_finite_check_and_unscale_ltt)(LIST(list), found, scale, &results.items,
                                                                           &results.count, flag.out());
    EXPECT_TRUE(error == nullptr || (results.items == nullptr && flag.get() == nullptr));
    return error;
  });
}

TYPED_TEST(InjectedFailure, ADeleterRunsOnceWhicheverAllocationFails) {
  const capi_options options{CAPI_DTYPE_FLOAT32, 0, {0, 0}, false, false};
  float value = 0;
  fail_each_allocation([&] {
    int calls = 0;
    TENSOR tensor;
    capi_error* error = API(tensor_from_buffer)(
        &value, 4, nullptr, 0, nullptr, CAPI_NONE, &options, &calls,
        [](void* count) { ++*static_cast<int*>(count); }, tensor.out());
    tensor.reset();
    EXPECT_EQ(calls, 1);
    return error;
  });
}

using OutOfMemory = NoLeaks;

TEST_F(OutOfMemory, ATableOrAScopeThatCannotGrowInMidListTakesBackWhatItHadAdopted) {
  const at::Tensor input = at::ones({100'000});
  const HeldTensor<Managed> held(input);
  const auto unbind_failing_at = [&](size_t bytes, int64_t successes) {
    HeldTensors<Managed> results;
    const int64_t before = capi_m_live_handles();
    malloc_plan() = {.successes_left = successes, .smallest = bytes};
    capi_error* error = capi_m_unbind_t(held, &results.items, &results.count);
    malloc_plan() = {};
    EXPECT_EQ(capi_m_live_handles(), before);
    EXPECT_EQ(results.items, nullptr);
    EXPECT_EQ(input.storage().use_count(), 1);
    return error;
  };
  // The list itself takes 800 kB, a segment of the table 2 MB, and the scope's own list 1 MB in the end.
  EXPECT_FAILS(unbind_failing_at(2'000'000, 0), OUT_OF_MEMORY, "");
  HeldTensors<Managed> retried;
  ASSERT_OK(capi_m_unbind_t(held, &retried.items, &retried.count));
  capi_m_release_array(retried.items, retried.count);
  const int64_t scope = enter_scope();
  EXPECT_FAILS(unbind_failing_at(1'000'000, 0), OUT_OF_MEMORY, "");
  EXPECT_OK(capi_m_scope_leave(scope));
}

TEST_F(OutOfMemory, WithNoneLeftANewThreadCanStillReleaseAndADeleterIsStillQueued) {
  const capi_options options{CAPI_DTYPE_FLOAT32, 0, {0, 0}, false, false};
  float value = 0;
  capi_m_tensor tensor = nullptr;
  ASSERT_OK(capi_m_tensor_from_buffer(&value, 4, nullptr, 0, nullptr, CAPI_NONE, &options, &value,
                                      capi_deleter_enqueue, &tensor));
  std::thread([&] {
    malloc_plan() = {.successes_left = 0, .keep_failing = true};
    capi_error* error = capi_m_scope_enter(nullptr);
    capi_m_release(tensor);
    malloc_plan() = {};
    EXPECT_FAILS(error, OUT_OF_MEMORY, "out of memory");
  }).join();
  void* context = nullptr;
  ASSERT_OK(capi_deleter_poll(nullptr, &context));
  EXPECT_EQ(context, &value);
}

TEST_F(OutOfMemory, PastARealLimitReleasingAndTryingAgainSucceeds) {
  const int64_t floats = 100'000'000;
  size_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  rlimit limit{};
  ASSERT_EQ(getrlimit(RLIMIT_AS, &limit), 0);
  const rlimit tight{(pages * sysconf(_SC_PAGESIZE)) + 600'000'000, limit.rlim_max};
  ASSERT_EQ(setrlimit(RLIMIT_AS, &tight), 0);
  HeldTensor<Managed> first;
  HeldTensor<Managed> second;
  EXPECT_OK(capi_m_empty_l(&floats, 1, first.out()));
  EXPECT_FAILS(capi_m_empty_l(&floats, 1, second.out()), OUT_OF_MEMORY, "you tried to allocate");
  first.reset();
  EXPECT_OK(capi_m_empty_l(&floats, 1, second.out()));
  ASSERT_EQ(setrlimit(RLIMIT_AS, &limit), 0);
}

}  // namespace
