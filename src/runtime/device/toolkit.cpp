// Loading the CUDA plug-in.
#include "runtime/device/toolkit.h"

#include <ATen/detail/CUDAHooksInterface.h>
#include <dlfcn.h>

#include "capi/version.h"
#include "declared/device/cuda.h"
#include "process/cuda_presence.h"
#include "process/library_folder.h"
#include "runtime/base/devices.h"
#include "runtime/base/refusals.h"

namespace capi::runtime {
namespace {

struct Plugin {
  std::string path = folder_of_library(reinterpret_cast<const void*>(&toolkit_if_any)) + "/libtorch_capi_cuda.so";
  const Toolkit* toolkit = nullptr;
  std::string failure;

  Plugin() {
    if (!at::detail::getCUDAHooks().isBuilt()) {
      failure = why_no_cuda();
      return;
    }
    void* const library = dlopen(path.c_str(), RTLD_NOW);
    void* const entry = library != nullptr ? dlsym(library, "capi_cuda_toolkit") : nullptr;
    if (entry == nullptr) {
      const char* const cause = dlerror();
      failure = c10::str("the CUDA plug-in ", path, " cannot be loaded (", cause, ")");
      return;
    }
    toolkit = reinterpret_cast<ToolkitEntry*>(entry)(CAPI_LIBRARY_VERSION, CAPI_LIBTORCH_VERSION);
    if (toolkit == nullptr) {
      failure = "the CUDA plug-in " + path +
                " is not the one for torch-capi " CAPI_LIBRARY_VERSION " and LibTorch " CAPI_LIBTORCH_VERSION;
    }
  }
};

const Plugin& plugin() {
  static const auto* const loaded = new Plugin;  // never destroyed, so that it serves during exit
  return *loaded;
}

}  // namespace

const Toolkit* toolkit_if_any() { return plugin().toolkit; }

const Toolkit& toolkit() {
  if (plugin().toolkit == nullptr) {
    const bool no_gpu_either = at::detail::getCUDAHooks().isBuilt() && gpu_count() == 0;
    throw Unsupported(plugin().failure + (no_gpu_either ? c10::str("; and ", why_no_cuda()) : ""));
  }
  need_cuda();
  return *plugin().toolkit;
}

std::string cuda_plugin_path() {
  if (plugin().toolkit == nullptr) throw Unsupported(plugin().failure);
  return plugin().path;
}

}  // namespace capi::runtime
