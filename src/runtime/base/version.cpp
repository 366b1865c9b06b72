#include "declared/base/version.h"

#include "capi/version.h"

namespace capi::runtime {

std::string library_version() { return CAPI_LIBRARY_VERSION; }

int64_t abi_version() { return CAPI_ABI_VERSION; }

std::string libtorch_version() { return CAPI_LIBTORCH_VERSION; }

}  // namespace capi::runtime
