// The nodes that compute with sizes and other plain numbers, as Python does.
#pragma once

#include <string_view>

#include "runtime/program/graph.h"

namespace capi::runtime::program {

// For a target such as "_operator.floordiv" with that many operands. Empty if there is none.
Kernel arithmetic_kernel(std::string_view target, size_t operands);

}  // namespace capi::runtime::program
