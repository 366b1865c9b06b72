// How Python names the operators and chooses among their overloads, for bindings that offer the same calls.
#pragma once

#include <string_view>
#include <vector>

#include "model/model.h"

namespace capigen {

// Sets `python` in each operator.
void add_python_names(std::vector<Function>& functions, const PythonFacts& facts);

// The name of the enum whose numbers an integer argument takes, or nothing.
std::string_view enum_behind(const Operator& op, const Argument& argument, const PythonFacts& facts);

// Whether Python takes a number for this tensor argument.
bool accepts_number(const Operator& op, const Argument& argument, const PythonFacts& facts);

}  // namespace capigen
