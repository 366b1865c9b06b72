// Gives every overload a name at every arity, by the lock first and by the rule where the lock is silent.
#pragma once

#include <vector>

#include "model/model.h"

namespace capigen {

// The hand-written functions in their order, then the operators by name. Locked names that this LibTorch
// cannot serve are among them, as unavailable. A name that the lock lacks is new in this release.
std::vector<Function> name_functions(std::vector<Operator> operators, const Spec& spec, const Lock& lock);

}  // namespace capigen
