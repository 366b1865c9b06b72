#include "support/files.h"

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <sstream>
#include <system_error>

#include "support/error.h"

namespace capigen {
namespace fs = std::filesystem;
namespace {

std::string last_failure() { return std::generic_category().message(errno); }

fs::path staging_path(const fs::path& path) { return fs::path(path) += ".new"; }

void stage(const fs::path& path, const std::string& text) {
  if (fs::is_directory(path)) throw Error("cannot write: it is a folder");
  if (path.has_parent_path()) fs::create_directories(path.parent_path());
  std::ofstream file(staging_path(path), std::ios::binary);
  file << text;
  file.close();
  if (!file) throw Error("cannot write: {}", last_failure());
}

}  // namespace

std::string read_text(const fs::path& path) {
  if (fs::is_directory(path)) throw Error("cannot read: it is a folder");
  const std::ifstream file(path, std::ios::binary);
  if (!file) throw Error("cannot read: {}", last_failure());
  std::ostringstream stream;
  stream << file.rdbuf();
  std::string text = std::move(stream).str();
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  if (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
  return text;
}

std::vector<fs::path> files_ending(const fs::path& folder, std::string_view ending) {
  std::error_code failure;
  const fs::directory_iterator entries(folder, failure);
  if (failure) throw Error("{}: cannot list: {}", folder.string(), failure.message());
  std::vector<fs::path> paths;
  for (const auto& entry : entries) {
    if (entry.path().filename().string().ends_with(ending)) paths.push_back(entry.path());
  }
  std::ranges::sort(paths);
  return paths;
}

size_t write_changed(const Files& files) {
  std::vector<fs::path> staged;
  try {
    for (const auto& file : files) {
      within(file.first.string(), [&] {
        if (fs::is_regular_file(file.first) && read_text(file.first) == file.second) return;
        staged.push_back(file.first);
        stage(file.first, file.second);
      });
    }
  } catch (const Error&) {
    std::error_code ignored;
    for (const fs::path& path : staged) fs::remove(staging_path(path), ignored);
    throw;
  }
  for (const fs::path& path : staged) fs::rename(staging_path(path), path);
  return staged.size();
}

}  // namespace capigen
