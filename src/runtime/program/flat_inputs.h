#pragma once

#include "runtime/program/program.h"

namespace capi::runtime::program {

// What Program::run takes, from the tensors that program_run does.
Stack flat_inputs(const Program& self, at::TensorList tensors, const char* argument);

}  // namespace capi::runtime::program
