// One real kernel, called through the dispatcher's boxed interface and through both layers, on equal inputs.
#pragma once

#include <nlohmann/json.hpp>

#include "parity/sweep/inputs.h"
#include "parity/sweep/isolated.h"

// Compares the results, and the arguments afterwards. It changes the process for good: call it in a child.
void run_kernel_case(const nlohmann::json& function, const Recipe& recipe, CaseReport& report);
