// Printing the functions that were found.
#pragma once

#include <ostream>
#include <vector>

#include "manifest.h"

namespace capitool {

// A line for each overload. Of the functions that differ only in how many defaults they fill in, the one with the
// most parameters stands for the rest.
void print_briefly(std::ostream& out, const std::vector<Function>& functions, size_t most_lines);

// Each with its schema or documentation, its C prototype and its Haskell type.
void print_in_full(std::ostream& out, const std::vector<Function>& functions);

}  // namespace capitool
