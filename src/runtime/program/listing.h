// Programs as text, for people.
#pragma once

#include "runtime/program/program.h"

namespace capi::runtime::program {

// Including those inside other graphs.
std::map<std::string, int64_t> operator_counts(const Graph& graph);

std::string graph_text(const Graph& graph);
std::string summary_text(const Parts& parts, const std::vector<std::string>& missing_operators);

}  // namespace capi::runtime::program
