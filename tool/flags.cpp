#include "flags.h"

#include <iomanip>
#include <sstream>
#include <string_view>

#include "manifest.h"

namespace capitool {
namespace {

// Where a part is installed, or else where a build folder has it.
std::filesystem::path folder_of(const char* installed, const char* built) {
  const std::filesystem::path here = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  return std::filesystem::canonical(here / (std::filesystem::exists(here / installed) ? installed : built));
}

std::string for_shell(const std::filesystem::path& path) {
  constexpr std::string_view kSpecial = " \t\"'\\$`&|;<>()*?[]{}!#";
  std::string text;
  for (const char c : path.string()) {
    if (kSpecial.find(c) != std::string_view::npos) text += '\\';
    text += c == '\n' ? "'\n'" : std::string(1, c);
  }
  return text;
}

}  // namespace

std::filesystem::path prefix() { return folder_of(CAPI_TOOL_TO_PREFIX, ".."); }

std::string compiler_flags() { return "-I" + for_shell(folder_of(CAPI_TOOL_TO_INCLUDE, "../include")); }

// -Wl would split a path at its commas.
std::string linker_flags() {
  const std::string libraries = for_shell(folder_of(CAPI_TOOL_TO_LIBRARIES, "../lib"));
  return "-L" + libraries + " -ltorch_capi -Xlinker -rpath -Xlinker " + libraries;
}

std::string cabal_project() {
  const std::filesystem::path data = find_manifest().parent_path();
  std::ostringstream text;
  text << "packages: .";
  for (const char* package : {"haskell", "libtorch-ffi"})
    text << "\npackages: " << std::quoted((data / package).string());
  return text.str();
}

}  // namespace capitool
