// Gives every overload a name at every arity, by the lock first and by the rule where the lock is silent.
#pragma once

#include <vector>

#include "lock.h"
#include "model/model.h"

namespace capigen {

// The hand-written functions in their order, then the operators by name. Locked names that this LibTorch
// cannot serve are among them, as unavailable.
std::vector<Function> name_functions(std::vector<Operator> operators, const std::vector<HandWritten>& hand_written,
                                     const Lock& lock);

}  // namespace capigen
