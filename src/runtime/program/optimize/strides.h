// For the passes that give a value other strides than it had in the original.
#pragma once

#include "runtime/program/optimize/draft.h"

namespace capi::runtime::program {

// For each slot, whether its strides could show: its memory is returned, is written to, or goes to a node that is
// not known to work with any strides.
std::vector<bool> slots_whose_strides_matter(const Graph& graph);

// Other strides pass on from the `changed` slots to what is computed from them. This copies such a value back into
// the original's order wherever its strides matter.
void restore_strides(Draft& draft, const std::vector<Slot>& changed);

}  // namespace capi::runtime::program
