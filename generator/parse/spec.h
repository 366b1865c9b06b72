// The folder spec/: enums, structs and the declarations of the hand-written functions.
#pragma once

#include <filesystem>

#include "model/model.h"

namespace capigen {

Spec parse_spec(const std::filesystem::path& folder);

}  // namespace capigen
