#pragma once

#include <filesystem>
#include <vector>

#include "model/model.h"

namespace capigen {

// Reads spec/libtorch-ffi. A spec that has no such folder gives no modules.
std::vector<FfiModule> parse_ffi_modules(const std::filesystem::path& folder);

}  // namespace capigen
