#include "declared/base/version.h"

#include <ATen/Context.h>

#include "capi/version.h"

namespace capi::runtime {

std::string library_version() { return CAPI_LIBRARY_VERSION; }

int64_t abi_version() { return CAPI_ABI_VERSION; }

std::string libtorch_version() { return CAPI_LIBTORCH_VERSION; }

std::vector<std::string> libtorch_backends() {
  const at::CUDAHooksInterface& cuda = at::detail::getCUDAHooks();
  const std::pair<const char*, bool> known[] = {{"cuda", cuda.hasCUDART() && !cuda.hasROCM()},
                                                {"cudnn", cuda.compiledWithCuDNN()},
                                                {"hip", cuda.hasROCM()},
                                                {"lapack", at::hasLAPACK()},
                                                {"magma", at::hasMAGMA()},
                                                {"mkl", at::hasMKL()},
                                                {"mkldnn", at::hasMKLDNN()},
                                                {"mps", at::detail::getMPSHooks().isBuilt()},
                                                {"openmp", at::hasOpenMP()},
                                                {"xla", at::hasXLA()},
                                                {"xpu", at::detail::getXPUHooks().isBuilt()}};
  std::vector<std::string> names;
  for (const auto& [name, is_built] : known) {
    if (is_built) names.emplace_back(name);
  }
  return names;
}

}  // namespace capi::runtime
