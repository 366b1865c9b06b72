#include <ATen/CPUGeneratorImpl.h>

#include "support/layers.h"

namespace {

TEST(UnmanagedHandles, AHandleIsTheObjectsOwnPointer) {
  const at::Tensor tensor = at::ones({2});
  capi_u_tensor result = nullptr;
  ASSERT_OK(capi_u_tensor_contiguous(raw(tensor), &result));
  EXPECT_EQ(static_cast<void*>(result), tensor.unsafeGetTensorImpl());
  EXPECT_EQ(tensor.use_count(), 2);
  capi_u_release(result);
  EXPECT_EQ(tensor.use_count(), 1);
}

TEST(UnmanagedHandles, OneRetainAndOneReleaseServeEveryKind) {
  const at::Tensor tensor = at::ones({2});
  const at::Generator generator = at::detail::createCPUGenerator();
  const auto counts = [&] {
    return std::vector<size_t>{tensor.use_count(), tensor.storage().use_count(),
                               generator.getIntrusivePtr().use_count()};
  };
  void* const handles[] = {tensor.unsafeGetTensorImpl(), tensor.storage().unsafeGetStorageImpl(), nullptr,
                           generator.unsafeGetGeneratorImpl()};
  for (void* handle : handles) EXPECT_EQ(capi_u_retain(handle), handle);
  EXPECT_THAT(counts(), testing::Each(2));
  capi_u_release_array(LIST(handles));
  EXPECT_THAT(counts(), testing::Each(1));
}

}  // namespace
