// What Python does in Python code, or calls something else.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace capitool {

// The functions or operators to use for a name such as no_grad or optim.Adam, which has no "torch." before it.
std::vector<std::string> counterparts(std::string_view name);

std::vector<std::string> python_names();

}  // namespace capitool
