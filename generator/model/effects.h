// What a call may do besides giving its results, which a binding must know to make it safely.
#pragma once

#include "model/model.h"

namespace capigen {

// Of the operators, only one runs the autograd engine, and with it the host's callbacks.
bool runs_autograd(const std::string& target);

bool takes_constant_time(const Function& function);
bool calls_host(const Function& function);

// Whether a call that failed has changed nothing but a random generator, so that it may be made again.
bool is_repeatable(const Function& function);

}  // namespace capigen
