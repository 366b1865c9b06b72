#include "parse/lock.h"

#include <algorithm>

#include "model/lock.h"
#include "model/signature.h"
#include "support/error.h"
#include "support/files.h"
#include "support/text.h"

namespace capigen {
namespace {

std::vector<std::string_view> lock_lines(std::string_view text) {
  std::vector<std::string_view> lines = lines_of(text);
  if (lines.empty() || lines.back() != kLockEnd) {
    throw Error("the last line is not '{}'; the file is cut short", kLockEnd);
  }
  return lines;
}

Published parse_entry(std::string_view line, const TypeTable& types) {
  Published entry;
  entry.name = identifier(take_word(line));
  const std::string_view word = take_word(line);
  const auto* const kind = std::ranges::find(kKindWords, word);
  if (kind == kKindWords.end()) throw Error("unknown kind '{}'", word);
  entry.kind = static_cast<Kind>(kind - kKindWords.begin());
  if (entry.kind == Kind::Function || entry.kind == Kind::Method) entry.target = take_word(line);
  entry.signature = parse_signature(line, types);
  return entry;
}

}  // namespace

Lock parse_lock(const std::filesystem::path& path, const Spec& spec) {
  return within(path.string(), [&] {
    const std::string text = read_text(path);
    Lock lock;
    std::string_view since;
    for (std::string_view line : lock_lines(text)) {
      if (strip_prefix(line, kLockSince)) {
        since = line;
        if (version_numbers(since) > version_numbers(spec.version)) {
          throw Error("it has names of release {}, but version.txt says {}", since, spec.version);
        }
      } else if (!line.starts_with('#')) {
        within(fmt::format("'{}'", line.substr(0, line.find(' '))), [&] {
          Published entry = parse_entry(line, *spec.types);
          if (since.empty()) throw Error("no line '{}<version>' comes before it", kLockSince);
          entry.since = since;
          if (!lock.emplace(entry.name, entry).second) throw Error("the name stands twice");
        });
      }
    }
    return lock;
  });
}

size_t check_types_lock(const std::filesystem::path& path, const Spec& spec) {
  return within(path.string(), [&] {
    std::set<std::string> lines = type_lines(spec);
    const std::string text = read_text(path);
    for (const std::string_view line : lock_lines(text)) {
      if (line.starts_with('#')) continue;
      if (lines.erase(std::string(line)) == 0) throw Error("'{}' is published, but has changed or gone", line);
    }
    return lines.size();
  });
}

}  // namespace capigen
