// What LibTorch's own ATen/ops/*_ops.h say. Declarations.yaml carries no version, so this is how we know that
// it is whole and belongs to the LibTorch in use.
#pragma once

#include <filesystem>
#include <map>
#include <string>

namespace capigen {

struct EntryPoint {
  std::string schema;
  std::string header;
  std::string cpp_name;
};

// By operator and overload: aten::sort.values.
using EntryPoints = std::map<std::string, EntryPoint>;

EntryPoints read_entry_points(const std::filesystem::path& include_folder);

}  // namespace capigen
