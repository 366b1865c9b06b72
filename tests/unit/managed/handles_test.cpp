#include <thread>

#include "support/layers.h"

namespace {

using TypeParam = Managed;
using ManagedHandles = NoLeaks;

capi_m_tensor handle_from(uint64_t bits) { return std::bit_cast<capi_m_tensor>(bits); }

TEST_F(ManagedHandles, AHandleHasItsTopBitSetAndIsCounted) {
  const int64_t before = capi_m_live_handles();
  const TENSOR tensor(at::ones({1}));
  EXPECT_LT(std::bit_cast<intptr_t>(tensor.get()), 0);
  EXPECT_EQ(capi_m_live_handles(), before + 1);
}

TEST_F(ManagedHandles, AReleasedHandleStaysStaleWhenItsSlotIsUsedAgain) {
  const at::Tensor first = at::ones({1});
  capi_m_tensor stale = TENSOR(first);
  EXPECT_EQ(first.use_count(), 1);
  const TENSOR next(at::zeros({1}));
  EXPECT_FAILS(capi_m_neg_t(stale, nullptr), INVALID_HANDLE,
               "neg_t: argument 'self' is a handle that has been released");
  capi_m_release(stale);
  EXPECT_SAME(*next, at::zeros({1}));
}

TEST_F(ManagedHandles, AForeignValueIsAnErrorAndItsReleaseDoesNothing) {
  const at::Tensor tensor = at::ones({1});
  for (const uint64_t bits : {uint64_t{1}, std::bit_cast<uint64_t>(raw(tensor)), uint64_t{1} << 63U, ~uint64_t{0},
                              uint64_t{0xC000'0000'0000'0100}}) {
    EXPECT_FAILS(capi_m_neg_t(handle_from(bits), nullptr), INVALID_HANDLE, "is not a managed handle");
    capi_m_release(handle_from(bits));
  }
  EXPECT_EQ(tensor.use_count(), 1);
}

TEST_F(ManagedHandles, AHandleOfTheWrongKindIsAnError) {
  GENERATOR generator;
  ASSERT_OK(capi_m_generator_new(nullptr, generator.out()));
  const TENSOR tensor(at::ones({1}));
  const capi_m_tensor list[] = {tensor, reinterpret_cast<capi_m_tensor>(generator.get())};
  EXPECT_FAILS(capi_m_cat_l(LIST(list), nullptr), INVALID_HANDLE,
               "item 1, is a handle of the kind generator, not tensor");
}

TEST_F(ManagedHandles, ADuplicateOutlivesTheOriginal) {
  const at::Tensor tensor = at::ones({1});
  void* copy = nullptr;
  capi_m_tensor original = nullptr;
  {
    const TENSOR held(tensor);
    original = held;
    ASSERT_OK(capi_m_duplicate(original, &copy));
  }
  EXPECT_TRUE(tensor_behind<Managed>(static_cast<capi_m_tensor>(copy)).is_same(tensor));
  EXPECT_FAILS(capi_m_duplicate(original, &copy), INVALID_HANDLE, "released");
  capi_m_release(copy);
  EXPECT_EQ(tensor.use_count(), 1);
}

TEST_F(ManagedHandles, ACallInProgressKeepsItsArgumentsAlive) {
  capi_m_tensor loss = nullptr;
  auto weak = c10::weak_intrusive_ptr<c10::TensorImpl, c10::UndefinedTensorImpl>(at::Tensor().getIntrusivePtr());
  bool alive_after_release = false;
  const at::Tensor leaf = at::ones({}).requires_grad_();
  {
    const at::Tensor result = leaf * 2;
    weak = decltype(weak)(result.getIntrusivePtr());
    ASSERT_OK(capi_m_tensor_from_unmanaged(raw(result), &loss));
  }
  leaf.register_hook([&](const at::Tensor&) {
    const size_t before = weak.use_count();
    std::thread(capi_m_release, loss).join();
    alive_after_release = weak.use_count() == before;
  });
  ASSERT_OK(capi_m_tensor_backward(loss, nullptr, nullptr, false));
  EXPECT_TRUE(alive_after_release);
  EXPECT_TRUE(weak.expired());
}

TEST_F(ManagedHandles, ThreadsMakeHandlesThatOthersRelease) {
  const at::Tensor tensor = at::ones({1});
  std::vector<std::vector<capi_m_tensor>> made(4, std::vector<capi_m_tensor>(30'000));
  const auto on_threads = [&](auto work) {
    std::vector<std::jthread> threads;
    threads.reserve(made.size());
    for (size_t i = 0; i < made.size(); ++i) threads.emplace_back(work, i);
  };
  on_threads([&](size_t i) {
    for (capi_m_tensor& handle : made[i]) EXPECT_OK(capi_m_tensor_from_unmanaged(raw(tensor), &handle));
  });
  EXPECT_EQ(tensor.use_count(), 120'001);
  on_threads([&](size_t /*i*/) {
    for (const auto& handles : made) capi_m_release_array(LIST(handles));
  });
  EXPECT_EQ(tensor.use_count(), 1);
}

TEST_F(ManagedHandles, OneInThePlaceOfAnUnmanagedHandleIsAnError) {
  const TENSOR tensor(at::ones({1}));
  EXPECT_FAILS(capi_m_tensor_from_unmanaged(reinterpret_cast<capi_u_tensor>(tensor.get()), nullptr), INVALID_HANDLE,
               "'source' is a managed handle");
}

}  // namespace
