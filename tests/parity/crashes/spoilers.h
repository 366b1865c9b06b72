// The ways in which one argument of a valid call is made bad.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "parity/sweep/overload.h"

struct Spoiler {
  std::string name;
  std::function<c10::IValue()> make;  // throws if there is no such value, as with a sparse tensor of another dtype
};

std::vector<Spoiler> spoilers_of(const c10::IValue& valid, const Slot& slot);

// An equal value in new memory, which a kernel may write to.
c10::IValue fresh_copy(const c10::IValue& value);
