#pragma once

#include <vector>

#include "model/model.h"

namespace capigen {

// Sets each function's effects and precondition, from its declaration or from its schema and the overrides. Throws
// Error for an override that applies to nothing, which is most likely a misspelling.
void apply_overrides(std::vector<Function>& functions, const std::vector<Override>& overrides);

}  // namespace capigen
