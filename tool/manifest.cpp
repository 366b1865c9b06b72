#include "manifest.h"

#include <fstream>
#include <nlohmann/json.hpp>
#include <stdexcept>

namespace capitool {
namespace {

template <class Read>
void read_manifest(const std::filesystem::path& manifest, const Read& read) {
  std::ifstream file(manifest);
  if (!file) throw std::runtime_error(manifest.string() + " cannot be read");
  try {
    read(nlohmann::json::parse(file));
  } catch (const nlohmann::json::exception& failure) {
    throw std::runtime_error(manifest.string() + " is damaged: " + failure.what());
  }
}

}  // namespace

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
  std::vector<Function> functions;
  read_manifest(manifest, [&](const nlohmann::json& whole) {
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
  });
  return functions;
}

std::map<int32_t, std::string> read_enum(const std::filesystem::path& manifest, const std::string& name) {
  std::map<int32_t, std::string> members;
  read_manifest(manifest, [&](const nlohmann::json& whole) {
    for (const auto& [member, number] : whole.at("enums").at(name).items()) members[number.get<int32_t>()] = member;
  });
  return members;
}

}  // namespace capitool
