// The functions of the manifest that was installed with this program.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace capitool {

// As one layer has it.
struct Function {
  std::string name;
  std::string operator_name;  // less "aten::"; empty for a hand-written function
  std::string doc;            // an operator's begins with its schema
  std::string prototype;
  std::string haskell;
  std::string overload;  // as in aten::sort.values; empty for a hand-written function
  std::string summary;   // its parameters with their defaults, and its results
  size_t omitted = 0;    // how many of the overload's arguments it fills in
  bool is_method = false;
  bool is_available = true;
  bool writes_out = false;
};

// These throw std::runtime_error.
std::filesystem::path find_manifest();
std::vector<Function> read_functions(const std::filesystem::path& manifest, const std::string& preferred_layer);
std::map<int32_t, std::string> read_enum(const std::filesystem::path& manifest, const std::string& name);

}  // namespace capitool
