// What a build needs to know about the prefix that this program is in.
#pragma once

#include <filesystem>
#include <string>

namespace capitool {

std::filesystem::path prefix();

// Both are escaped for the shell, as pkg-config's are.
std::string compiler_flags();
std::string linker_flags();

// A whole cabal.project, for a package in the working folder that uses ours.
std::string cabal_project();

}  // namespace capitool
