// The declarations of the functions that are not operators: spec/layers.yaml and spec/runtime/<topic>/<group>.yaml.
#pragma once

#include <filesystem>
#include <vector>

#include "model/model.h"

namespace capigen {

// In the order of the files, and then the two transfer functions of each kind of object in `spec`.
std::vector<HandWritten> parse_functions(const std::filesystem::path& folder, const Spec& spec);

}  // namespace capigen
