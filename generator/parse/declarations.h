// Declarations.yaml to operators.
#pragma once

#include <filesystem>
#include <vector>

#include "model/model.h"
#include "parse/libtorch_headers.h"

namespace capigen {

// In the order of the file. Fails unless the file declares exactly the operators of `libtorch`.
std::vector<Operator> parse_declarations(const std::filesystem::path& path, const EntryPoints& libtorch,
                                         const Spec& spec);

}  // namespace capigen
