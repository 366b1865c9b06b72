// LibTorch's classes change from release to release, so the library works only with the one that it was built with.
#pragma once

namespace capi {

// A message that names both releases, if another has been loaded; or else nullptr.
const char* libtorch_mismatch() noexcept;

}  // namespace capi
