// The calls that the sweep starts from.
#pragma once

#include <functional>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "parity/sweep/overload.h"

struct Candidate {
  std::string name;
  bool from_pytorch = false;     // PyTorch's own tests make this call, so no check may refuse it
  std::function<Values()> make;  // it may run a kernel, to find out what an `out` argument should be
};

// Reads what record_calls.py wrote.
void load_recorded_calls(const std::string& path);

// The recipes of the parity sweep, most of which a given operator refuses, and then the recorded calls.
std::vector<Candidate> candidates_for(const nlohmann::json& function, const Overload& overload);

// The same for two calls that are likely to take the same path through a kernel.
std::string kind_of_call(const Values& params, const Overload& overload);

// For each overload, the function that leaves out no argument.
const std::vector<const nlohmann::json*>& full_functions();
