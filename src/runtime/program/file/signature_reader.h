#pragma once

#include "runtime/program/file/schema.h"
#include "runtime/program/program.h"

namespace capi::runtime::program {

// Given the graph as the file has it, fills in the signature and the weights' names and roles, and makes the graph
// take and give what Parts says.
void read_signature(const Json& exported, const Relocation& relocation, Parts& parts);

}  // namespace capi::runtime::program
