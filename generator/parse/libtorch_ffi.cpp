#include "parse/libtorch_ffi.h"

#include <set>

#include "parse/yaml_fields.h"
#include "support/error.h"
#include "support/text.h"

namespace capigen {
namespace {

using Differences = std::map<std::string, FfiFunction>;

void parse_difference(const YAML::Node& node, Differences& differences) {
  allow_only(node, {"names", "types", "reason"});
  if (trim(text_field(node, "reason")).empty()) throw Error("'reason' is empty");
  std::map<std::string, std::string> types;
  for (const auto& type : node["types"]) types[type.first.Scalar()] = type.second.Scalar();
  for (const std::string_view text : texts_field(node, "names")) {
    const size_t equals = text.find('=');
    const std::string name = identifier(trim(text.substr(0, equals)));
    const std::string ours = equals == std::string_view::npos ? name : identifier(trim(text.substr(equals + 1)));
    if (!differences.emplace(name, FfiFunction{name, ours, types}).second)
      throw Error("'{}' is listed twice", name);
  }
}

FfiModule parse_ffi_module(const YAML::Node& node, const Differences& differences, std::set<std::string>& used) {
  allow_only(node, {"module", "generated", "from", "by_hand", "managed_only", "unmanaged_only", "unmanaged_from",
                    "includes"});
  const auto by_hand = [&](const char* only) {
    std::vector<std::string> names = texts_field(node, "by_hand");
    for (const std::string& name : texts_field(node, only)) names.push_back(name);
    return names;
  };
  FfiModule module{text_field(node, "module"),
                   {},
                   optional_text(node, "from").value_or(""),
                   by_hand("managed_only"),
                   by_hand("unmanaged_only"),
                   optional_text(node, "unmanaged_from").value_or(""),
                   texts_field(node, "includes")};
  for (const std::string& name : texts_field(node, "generated")) {
    const auto different = differences.find(name);
    module.generated.push_back(different != differences.end() ? different->second
                                                              : FfiFunction{identifier(name), name, {}});
    used.insert(name);
  }
  return module;
}

}  // namespace

std::vector<FfiModule> parse_ffi_modules(const std::filesystem::path& folder) {
  if (!is_directory(folder)) return {};
  Differences differences;
  for_each_entry(folder / "differences.yaml", "reason",
                 [&](const auto& node) { parse_difference(node, differences); });
  std::vector<FfiModule> modules;
  std::set<std::string> used;
  for_each_entry(folder / "modules.yaml", "module",
                 [&](const auto& node) { modules.push_back(parse_ffi_module(node, differences, used)); });
  for (const auto& difference : differences) {
    if (!used.contains(difference.first))
      throw Error("{}: no module generates '{}' of differences.yaml", folder.string(), difference.first);
  }
  return modules;
}

}  // namespace capigen
