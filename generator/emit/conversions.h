// The C++ that an unmanaged wrapper is made of. The helpers that it names are in src/core and src/unmanaged.
#pragma once

#include <string>

#include "model/c_syntax.h"
#include "model/model.h"

namespace capigen {

// The expression that turns the C parameters `c` into the C++ value of `argument`.
std::string from_c(const Argument& argument, const CGroup& c);

// The statement that evaluates `call` and writes its results.
std::string store_results(const std::string& call, const CSignature& c);

// A source file of wrappers around `body`.
std::string wrapper_file(const std::vector<std::string>& includes, const std::string& body);

}  // namespace capigen
