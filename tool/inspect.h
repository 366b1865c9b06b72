#pragma once

#include <string>

namespace capitool {

// Describes an exported program, or lists the tensors in a file of weights. Throws the library's message.
std::string inspect(const std::string& path);

}  // namespace capitool
