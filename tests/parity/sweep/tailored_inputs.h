// Inputs for the operators whose arguments must fit together in ways that no schema tells.
#pragma once

#include <optional>
#include <string>

#include "parity/sweep/overload.h"

// From the rules in tests/parity/sweep/tailored-inputs.txt; nothing where none applies.
std::optional<c10::IValue> tailored_input(const std::string& op, const Slot& slot);
