#include <ATen/detail/CUDAHooksInterface.h>

#include "core/cuda_presence.h"
#include "runtime/cuda/toolkit.h"
#include "runtime/refusals.h"

namespace capi::runtime {

const Toolkit* toolkit_if_any() { return nullptr; }

const Toolkit& toolkit() {
  if (!at::detail::getCUDAHooks().isBuilt()) throw Unsupported(why_no_cuda());
  const std::string besides = gpu_count() == 0 ? c10::str("; and ", why_no_cuda()) : "";
  throw Unsupported("this needs the CUDA Toolkit, and torch-capi was built without it" + besides);
}

}  // namespace capi::runtime
