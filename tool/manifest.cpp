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

std::string default_text(const nlohmann::json& param) {
  const nlohmann::json& value = param.at("default");
  if (value.is_null()) return "None";
  if (value.is_boolean()) return value == true ? "True" : "False";
  return value.is_string() && param.at("type") != "string" ? value.get<std::string>() : value.dump();
}

std::string listed(const nlohmann::json& items) {
  std::string text;
  for (const nlohmann::json& item : items) {
    text += (text.empty() ? "" : ", ") + item.at("type").get<std::string>() +
            (item.at("optional") == true ? "? " : " ");
    text += item.at("name").get<std::string>() + (item.contains("default") ? "=" + default_text(item) : "");
  }
  return text;
}

std::string summary_of(const nlohmann::json& entry) {
  const nlohmann::json& results = entry.at("results");
  std::string text = "(" + listed(entry.at("params")) + ")";
  if (entry.at("returns") != "error") text += " -> " + entry.at("returns").get<std::string>();
  if (results.size() == 1) text += " -> " + results[0].at("type").get<std::string>();
  if (results.size() > 1) text += " -> (" + listed(results) + ")";
  if (!entry.at("omitted").empty()) text += "; fills in " + listed(entry.at("omitted"));
  return text;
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
      const std::string name = entry.at("name");
      const std::string short_name = qualified.substr(qualified.rfind(':') + 1);
      functions.push_back({name, short_name, entry.at("doc"), in_layer("prototypes"), in_layer("haskell"),
                           qualified.empty() ? "" : qualified + "." + entry.value("overload", ""),
                           summary_of(entry), entry.at("omitted").size(), entry.at("method"), entry.at("available"),
                           !qualified.empty() && name.starts_with(short_name + "_out_")});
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
