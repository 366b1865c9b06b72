#include "parse/libtorch_headers.h"

#include "support/error.h"
#include "support/files.h"
#include "support/text.h"

namespace capigen {
namespace {

void read_header(const std::filesystem::path& path, EntryPoints& entry_points) {
  const std::string text = read_text(path);
  std::string cpp_name;
  for (std::string_view line : lines_of(text)) {
    if (strip_prefix(line, "struct TORCH_API ")) {
      cpp_name = take_word(line);
    } else if (strip_prefix(line, "static constexpr const char* schema_str = ") && strip_suffix(line, ";")) {
      const std::string schema = "aten::" + unquote(line);
      entry_points[schema.substr(0, schema.find('('))] = {schema, "ATen/ops/" + path.filename().string(), cpp_name};
    }
  }
}

}  // namespace

EntryPoints read_entry_points(const std::filesystem::path& include_folder) {
  const std::filesystem::path folder = include_folder / "ATen" / "ops";
  EntryPoints entry_points;
  for (const auto& path : files_ending(folder, "_ops.h")) {
    within(path.string(), [&] { read_header(path, entry_points); });
  }
  if (entry_points.empty()) {
    throw Error("{}: no operator is declared here; LibTorch 2.10 or later is needed", folder.string());
  }
  return entry_points;
}

}  // namespace capigen
