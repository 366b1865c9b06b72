// What the cuda functions do on a machine that seems to have no GPU.
#include <dlfcn.h>

#include <set>

#include "support/layers.h"
#include "support/manifest.h"

// It takes the place of LibTorch's own.
namespace c10::cuda {
DeviceIndex device_count() noexcept { return 0; }  // NOLINT(misc-use-internal-linkage)
}  // namespace c10::cuda

namespace {

constexpr capi_device kGpu{CAPI_DEVICE_CUDA, -1};
constexpr capi_stream kStream{kGpu, 0};

const char* what_is_missing() {
  if (!CAPI_TEST_LIBTORCH_HAS_CUDA) return "this LibTorch is a CPU build";
  return dlopen("libcuda.so.1", RTLD_LAZY) == nullptr ? "there is no NVIDIA driver" : "driver offers no GPU";
}

TEST(NoGpu, TheCountIsZeroAndTheRestSayWhy) {
  bool available = true;
  int64_t count = -1;
  ASSERT_OK(capi_cuda_is_available(&available));
  ASSERT_OK(capi_cuda_device_count(&count));
  EXPECT_EQ(std::pair(available, count), std::pair(false, int64_t{0}));

  std::set<std::string> tried = {"cuda_is_available", "cuda_device_count", "cuda_plugin_path"};
  const auto expect = [&](bool needs_toolkit, capi_error* error) {
    const Outcome outcome = outcome_of(error);
    tried.insert(outcome.message.substr(0, outcome.message.find(':')));
    EXPECT_EQ(outcome.kind, CAPI_ERROR_UNSUPPORTED) << outcome.message;
    EXPECT_THAT(outcome.message, testing::HasSubstr(what_is_missing()));
    EXPECT_EQ(outcome.message.find("libtorch_capi_cuda.so") != std::string::npos,
              needs_toolkit && CAPI_TEST_LIBTORCH_HAS_CUDA && !CAPI_TEST_HAS_TOOLKIT)
        << outcome.message;
  };
  for (capi_error* error : {capi_cuda_current_device(nullptr),
                            capi_cuda_set_current_device(0),
                            capi_cuda_synchronize(nullptr),
                            capi_cuda_manual_seed(nullptr, 1),
                            capi_cuda_set_tf32(true, true),
                            capi_cuda_tf32(nullptr, nullptr),
                            capi_cuda_set_cudnn(true, true, true),
                            capi_cuda_cudnn(nullptr, nullptr, nullptr),
                            capi_cuda_memory_stats(nullptr, nullptr, nullptr, nullptr, nullptr),
                            capi_cuda_memory_info(nullptr, nullptr, nullptr),
                            capi_cuda_memory_trim(),
                            capi_stream_new(&kGpu, false, nullptr),
                            capi_stream_current(&kGpu, nullptr),
                            capi_stream_synchronize(&kStream),
                            capi_mode_enter_stream(&kStream, nullptr),
                            capi_mode_enter_device(&kGpu, nullptr),
                            capi_m_event_new(CAPI_DEVICE_CUDA, false, nullptr),
                            capi_dlpack_stream(&kGpu, nullptr),
                            capi_memory_live_bytes(&kGpu, nullptr),
                            capi_memory_reset_peak(&kGpu),
                            capi_m_generator_new(&kGpu, nullptr),
                            capi_m_generator_default(&kGpu, nullptr)}) {
    expect(false, error);
  }
  for (capi_error* error :
       {capi_cuda_device_name(nullptr, nullptr), capi_cuda_device_capability(nullptr, nullptr, nullptr),
        capi_cuda_memory_set_fraction(nullptr, 0.5), capi_cuda_stream_from_native(&count, nullptr, nullptr),
        capi_cuda_stream_to_native(&kStream, nullptr), capi_m_cuda_graph_begin(nullptr),
        capi_m_process_group_new("nccl", "127.0.0.1", 1, 0, 1, 1, nullptr)}) {
    expect(true, error);
  }

  // The others take a graph, which cannot be had.
  for (const auto& function : manifest().at("functions")) {
    const std::string name = function.at("name");
    EXPECT_TRUE(!name.starts_with("cuda_") || name.starts_with("cuda_graph_") || tried.contains(name)) << name;
  }
}

}  // namespace
