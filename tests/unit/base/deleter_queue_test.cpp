#include <thread>

#include "support/layers.h"

namespace {

BOTH_LAYERS(DeleterQueue);

std::vector<void*> drain() {
  std::vector<void*> contexts;
  for (bool found = true; found;) {
    void* context = nullptr;
    EXPECT_OK(capi_deleter_poll(&found, &context));
    if (found) contexts.push_back(context);
  }
  return contexts;
}

TYPED_TEST(DeleterQueue, ContextsAreQueuedWhenTheirMemoryGoesOnAnyThreadAndPolledOnceInOrder) {
  const capi_options options{CAPI_DTYPE_FLOAT32, 0, {0, 0}, false, false};
  float values[2] = {};
  void* const contexts[] = {&values[0], nullptr, &values[1]};
  TENSOR tensors[3];
  for (int i = 0; i < 3; ++i) {
    ASSERT_OK(API(tensor_from_buffer)(values, 4, nullptr, 0, nullptr, CAPI_NONE, &options, contexts[i],
                                      capi_deleter_enqueue, tensors[i].out()));
  }
  EXPECT_THAT(drain(), testing::IsEmpty());
  for (auto& tensor : tensors) std::thread([&] { tensor.reset(); }).join();
  EXPECT_THAT(drain(), testing::ElementsAreArray(contexts));
  EXPECT_THAT(drain(), testing::IsEmpty());
}

}  // namespace
