// Default values: which ones a name fills in, and how Python would show them.
#pragma once

#include <string>
#include <vector>

#include "model/model.h"

namespace capigen {

std::string show_default(const Default& value);

// The shortest text that reads back as the same double, and never as an integer.
std::string show_double(double value);

// The arguments that `function` leaves out.
std::vector<const Argument*> omitted_arguments(const Function& function);

}  // namespace capigen
