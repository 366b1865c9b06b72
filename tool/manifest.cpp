#include "manifest.h"

#include <fstream>
#include <nlohmann/json.hpp>
#include <stdexcept>

namespace capitool {

std::filesystem::path find_manifest() {
  const std::filesystem::path here = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  const auto under = [&](const char* data) {
    return (here / data / "torch_capi/manifest.json").lexically_normal();
  };
  for (const char* data : {CAPI_TOOL_TO_DATA, "../share"}) {  // the second is a build folder's
    if (std::filesystem::exists(under(data))) return under(data);
  }
  throw std::runtime_error(under(CAPI_TOOL_TO_DATA).string() + " is missing; keep this program in its prefix");
}

std::vector<Function> read_functions(const std::filesystem::path& manifest, const std::string& preferred_layer) {
  std::ifstream file(manifest);
  if (!file) throw std::runtime_error(manifest.string() + " cannot be read");
  std::vector<Function> functions;
  try {
    const nlohmann::json whole = nlohmann::json::parse(file);
    for (const nlohmann::json& entry : whole.at("functions")) {
      const auto in_layer = [&](const char* field) {
        const nlohmann::json& by_layer = entry.at(field);
        const char* const other = preferred_layer == "managed" ? "unmanaged" : "managed";
        return by_layer.at(by_layer.contains(preferred_layer) ? preferred_layer : other).get<std::string>();
      };
      const std::string qualified = entry.value("operator", "");
      functions.push_back({entry.at("name"), qualified.substr(qualified.rfind(':') + 1), entry.at("doc"),
                           in_layer("prototypes"), in_layer("haskell")});
    }
  } catch (const nlohmann::json::exception& failure) {
    throw std::runtime_error(manifest.string() + " is damaged: " + failure.what());
  }
  return functions;
}

}  // namespace capitool
