#include <pthread.h>

#include "support/layers.h"
#include "support/managed.h"

namespace {

BOTH_LAYERS(LongGraphs);

// Freeing the graph by recursion would take several times this stack.
void on_a_small_stack(std::function<void()> work) {
  pthread_attr_t settings;
  pthread_attr_init(&settings);
  pthread_attr_setstacksize(&settings, size_t{512} << 10U);
  pthread_t thread{};
  const auto start = [](void* erased) -> void* {
    return (*static_cast<std::function<void()>*>(erased))(), nullptr;
  };
  ASSERT_EQ(pthread_create(&thread, &settings, start, &work), 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&settings);
}

// Only its graph holds the leaf, so the leaf's memory shows whether all of the graph has been freed.
at::Tensor written_one_by_one() {
  const at::Tensor source = at::ones({1000}).requires_grad_().select(0, 0);
  at::Tensor result = at::zeros({10});
  for (int i = 0; i < 20'000; ++i) result.select(0, i % 10).copy_(source);
  return result;
}

TYPED_TEST(LongGraphs, TheyAreFreedWhateverHeldThemLast) {
  const int64_t before = live_bytes();
  const auto expect_freed_by = [&](const std::function<void()>& work) {
    EXPECT_GT(live_bytes(), before + 4000);
    on_a_small_stack(work);
    EXPECT_LT(live_bytes(), before + 4000);
  };
  TENSOR tensor(written_one_by_one());
  expect_freed_by([&] { tensor.reset(); });

  TENSOR view(written_one_by_one().narrow(0, 0, 2));
  expect_freed_by([&] { view.reset(); });

  const TENSOR detached(written_one_by_one());
  expect_freed_by([&] { EXPECT_OK(API(tensor_detach_)(detached, nullptr)); });

  const TENSOR param(at::zeros({10}));
  (*param).mutable_grad() = written_one_by_one();
  expect_freed_by([&] { EXPECT_OK(API(tensor_set_grad)(param, nullptr)); });

  Held<TypeParam, typename TypeParam::Value> value;
  Held<TypeParam, typename TypeParam::Value> list;
  ASSERT_OK(API(value_from_tensor)(TENSOR(written_one_by_one()), value.out()));
  const typename TypeParam::Value item = value;
  ASSERT_OK(API(value_from_list)(&item, 1, list.out()));
  value.reset();
  expect_freed_by([&] { list.reset(); });
}

}  // namespace
