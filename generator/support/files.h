// Reading inputs, and writing outputs all together or not at all.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace capigen {

using Files = std::map<std::filesystem::path, std::string>;

// The file's text, less a byte-order mark. The caller adds the path to any Error.
std::string read_text(const std::filesystem::path& path);

// The files of `folder` whose names end so, sorted.
std::vector<std::filesystem::path> files_ending(const std::filesystem::path& folder, std::string_view ending);

// Writes those whose text differs from what is there, so that the others are not compiled again. None is put in
// place until all have been written in full. Gives the number written.
size_t write_changed(const Files& files);

}  // namespace capigen
