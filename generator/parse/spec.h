// The folder spec/: the version, objects, enums, structs, overrides and hand-written functions.
#pragma once

#include <filesystem>

#include "model/model.h"

namespace capigen {

Spec parse_spec(const std::filesystem::path& folder);

}  // namespace capigen
