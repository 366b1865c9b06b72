// The words that go with a function, in the headers and in the manifest.
#pragma once

#include <string>
#include <vector>

#include "model/model.h"

namespace capigen {

// LibTorch's own schema; for an unavailable name, as much of one as the lock holds.
std::string schema_of(const Function& function);

// Its documentation, in paragraphs.
std::vector<std::string> describe(const Function& function, const Model& model);

}  // namespace capigen
