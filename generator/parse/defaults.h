// Default values, from the C++ in Declarations.yaml.
#pragma once

#include <string_view>
#include <vector>

#include "model/model.h"

namespace capigen {

Default parse_default(std::string_view text, const Argument& argument, const std::vector<Enum>& enums);

// The member of the enum `name` that a C++ expression such as at::kLong stands for.
EnumMember parse_enumerator(std::string_view text, std::string_view name, const std::vector<Enum>& enums);

}  // namespace capigen
