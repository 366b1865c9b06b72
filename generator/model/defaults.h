// Default values: read from the C++ in Declarations.yaml, and shown as Python would show them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/model.h"

namespace capigen {

Default parse_default(std::string_view text, const Argument& argument, const std::vector<Enum>& enums);

// The member of the enum `name` that a C++ expression such as at::kLong stands for.
EnumMember parse_enumerator(std::string_view text, std::string_view name, const std::vector<Enum>& enums);

std::string show_default(const Default& value);

// The shortest text that reads back as the same double, and never as an integer.
std::string show_double(double value);

// The arguments that `function` leaves out.
std::vector<const Argument*> omitted_arguments(const Function& function);

}  // namespace capigen
