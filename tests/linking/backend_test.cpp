// Asks the dispatcher whether CUDA's kernels are registered. The program is linked with --as-needed, to LibTorch's
// CPU part alone, and with LINKED to torch-capi too; otherwise it loads that with dlopen.
#include <ATen/core/dispatch/Dispatcher.h>
#include <capi/capi.h>
#include <dlfcn.h>
#include <gmock/gmock.h>

namespace {

bool has_cuda_kernels() {
  return c10::Dispatcher::singleton()
      .findSchemaOrThrow("aten::add", "Tensor")
      .hasKernelForDispatchKey(c10::DispatchKey::CUDA);
}

TEST(Backend, ItComesWithTheLibrary) {
#ifdef LINKED
  EXPECT_EQ(capi_cuda_device_count(nullptr), nullptr);
#else
  EXPECT_FALSE(has_cuda_kernels());
  ASSERT_NE(dlopen(CAPI_TEST_LIBRARY, RTLD_LAZY | RTLD_LOCAL), nullptr);
#endif
  EXPECT_EQ(has_cuda_kernels(), CAPI_TEST_LIBTORCH_HAS_CUDA);
}

}  // namespace
