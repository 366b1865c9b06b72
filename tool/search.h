// Finding functions by name.
#pragma once

#include <ostream>
#include <string>
#include <vector>

#include "manifest.h"

namespace capitool {

// Those of exactly that name or operator; then, unless `exact`, those whose name holds it, in any case. It may be
// spelled as a symbol, as in a schema or as in Python: capi_m_sort_tlb, aten::sort.stable, torch.linalg.norm.
std::vector<Function> search(const std::vector<Function>& functions, const std::string& query, bool exact);

std::ostream& operator<<(std::ostream& out, const Function& function);

}  // namespace capitool
