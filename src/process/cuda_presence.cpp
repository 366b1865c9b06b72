#include "process/cuda_presence.h"

#include <ATen/detail/CUDAHooksInterface.h>
#include <c10/core/CachingDeviceAllocator.h>
#include <dlfcn.h>
#include <pthread.h>

#include <atomic>

#include "process/libtorch_release.h"

namespace capi {
namespace {

std::atomic<bool> gpus_were_counted{false};
bool gpus_are_the_parents = false;

bool is_built() { return at::detail::getCUDAHooks().isBuilt(); }

void* driver() {
  static void* const library = dlopen("libcuda.so.1", RTLD_LAZY);
  return library;
}

[[gnu::constructor]] void watch_forks_for_gpus() {
  if (libtorch_mismatch() != nullptr || !is_built()) return;
  pthread_atfork(nullptr, nullptr, [] { gpus_are_the_parents = gpus_have_started(); });
}

}  // namespace

int gpu_count() {
  const int count = is_built() ? at::detail::getCUDAHooks().deviceCount() : 0;
  gpus_were_counted = true;
  return count;
}

std::optional<int> known_gpu_count() {
  if (gpus_were_counted || gpus_have_started() || !is_built() || driver() == nullptr) return gpu_count();
  return std::nullopt;
}

bool gpus_have_started() { return is_built() && c10::getDeviceAllocator(at::kCUDA)->initialized(); }

bool lost_gpus_in_a_fork() noexcept { return gpus_are_the_parents; }

int hosts_current_gpu() {
  const auto ask =
      driver() != nullptr ? reinterpret_cast<int (*)(int*)>(dlsym(driver(), "cuCtxGetDevice")) : nullptr;
  int device = 0;
  return ask != nullptr && ask(&device) == 0 ? device : 0;
}

const char* why_no_cuda() {
  if (!is_built()) return "this LibTorch is a CPU build, with no CUDA in it";
  if (driver() == nullptr) return "there is no NVIDIA driver: libcuda.so.1 cannot be loaded";
  return "the NVIDIA driver offers no GPU: there is none, CUDA_VISIBLE_DEVICES hides them, or the driver is too "
         "old for this LibTorch";
}

}  // namespace capi
