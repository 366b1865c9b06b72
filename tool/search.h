// Finding functions by name.
#pragma once

#include <string>
#include <vector>

#include "manifest.h"

namespace capitool {

// The best come first: those of exactly that name or operator, and then, unless `exact`, those whose name has it in
// any case. It may be spelled as a symbol, as in a schema or as in Python: capi_m_sort_tlb, aten::sort.stable,
// F.silu.
std::vector<Function> search(const std::vector<Function>& functions, const std::string& query, bool exact);

// The few names that are closest to one that was mistyped.
std::vector<std::string> near_names(const std::vector<Function>& functions, const std::string& query);

}  // namespace capitool
