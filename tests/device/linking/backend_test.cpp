// Asks the dispatcher whether CUDA's kernels are registered. The program is linked with --as-needed, to LibTorch's
// CPU part alone, and with LINKED to torch-capi too; otherwise it loads that with dlopen.
#include <ATen/core/dispatch/Dispatcher.h>
#include <capi/capi.h>
#include <dlfcn.h>
#include <gmock/gmock.h>

#include <filesystem>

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

  // Kernels that are compiled at run time need these, which nothing but a system's toolkit would let them find.
  if (!CAPI_TEST_LIBTORCH_HAS_CUDA || !std::filesystem::exists(CAPI_TEST_NVIDIA)) return;
  int found = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(CAPI_TEST_NVIDIA)) {
    const std::string name = entry.path().filename();
    if (!name.starts_with("libnvrtc.so.") && !name.starts_with("libnvrtc-builtins.so.")) continue;
    EXPECT_NE(dlopen(entry.path().c_str(), RTLD_LAZY | RTLD_NOLOAD), nullptr) << name;
    ++found;
  }
  EXPECT_GE(found, 2);
}

}  // namespace
