// cuDNN looks for a wheel's NVRTC by name alone, and NVRTC for its builtins, so neither is found unless it is
// already loaded. Python loads both beforehand, and so do we.
#include <ATen/detail/CUDAHooksInterface.h>
#include <dlfcn.h>
#include <glob.h>

#include <span>

#include "process/library_folder.h"
#include "process/libtorch_release.h"

namespace capi {
namespace {

[[gnu::constructor]] void load_nvrtc() {
  if (libtorch_mismatch() != nullptr || !at::detail::getCUDAHooks().isBuilt()) return;
  std::string pattern;
  for (const char letter : folder_of_library(reinterpret_cast<const void*>(&at::detail::getCUDAHooks)))
    pattern += letter == '/' ? std::string("/") : std::string{'\\', letter};
  pattern += "/../../nvidia/*/lib/libnvrtc{-builtins,}.so.*";
  glob_t found{};
  glob(pattern.c_str(), GLOB_BRACE, nullptr, &found);
  for (const char* path : std::span(found.gl_pathv, found.gl_pathc)) dlopen(path, RTLD_LAZY);
  globfree(&found);
}

}  // namespace
}  // namespace capi
