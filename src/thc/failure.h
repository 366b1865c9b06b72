// Where a failure goes: to a handler, or else to stderr and the state.
#pragma once

#include <array>

#include "thc/exported.h"

namespace capi::thc {

// A longer one is cut short. It takes no heap, so that a longjmp leaks nothing.
using Message = std::array<char, 2048>;

struct Failure {
  int argument;  // the position of the one at fault, or 0
  Message message;
};

// The state may be NULL. A handler may longjmp, so no caller's frame may hold anything that has a destructor.
void report(THCState* state, const Failure& failure);

}  // namespace capi::thc
