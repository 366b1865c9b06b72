#include "process/cuda_presence.h"

#include <ATen/detail/CUDAHooksInterface.h>
#include <dlfcn.h>

namespace capi {
namespace {

bool has_driver() {
  void* const driver = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NODELETE);
  if (driver != nullptr) dlclose(driver);
  return driver != nullptr;
}

}  // namespace

int gpu_count() {
  const at::CUDAHooksInterface& hooks = at::detail::getCUDAHooks();
  return hooks.isBuilt() ? hooks.deviceCount() : 0;
}

const char* why_no_cuda() {
  if (!at::detail::getCUDAHooks().isBuilt()) return "this LibTorch is a CPU build, with no CUDA in it";
  if (!has_driver()) return "there is no NVIDIA driver: libcuda.so.1 cannot be loaded";
  return "the NVIDIA driver offers no GPU: there is none, CUDA_VISIBLE_DEVICES hides them, or the driver is too "
         "old "
         "for this LibTorch";
}

}  // namespace capi
