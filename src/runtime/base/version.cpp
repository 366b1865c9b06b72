#include "declared/base/version.h"

#include "capi/version.h"

namespace capi::runtime {

int64_t abi_version() { return CAPI_ABI_VERSION; }

std::string libtorch_version() { return CAPI_LIBTORCH_VERSION; }

}  // namespace capi::runtime
