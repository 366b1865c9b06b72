// The higher-order operators, which run other graphs.
#pragma once

#include "runtime/program/graph.h"

namespace capi::runtime::program {

// For a node such as "higher_order::cond", whose graphs are in `bodies` and whose other arguments are its operands.
// Empty if there is no such operator, or it takes other arguments.
Kernel control_kernel(const Node& node);

}  // namespace capi::runtime::program
