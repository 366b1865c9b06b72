#include "lock.h"

#include <algorithm>
#include <array>
#include <set>

#include "model/c_syntax.h"
#include "support/error.h"
#include "support/files.h"
#include "model/signature.h"
#include "support/text.h"

namespace capigen {
namespace {

// In the order of Kind.
constexpr std::array<std::string_view, 4> kKinds = {"function", "method", "runtime", "layer"};

constexpr std::string_view kHeading =
    "# Published, and never to change. Only scripts/update-lock writes this file.\n";

constexpr std::string_view kEnd = "# End.";

std::vector<std::string_view> entries_of(std::string_view text) {
  std::vector<std::string_view> lines = lines_of(text);
  if (lines.empty() || lines.back() != kEnd) throw Error("the last line is not '{}'; the file is cut short", kEnd);
  std::erase_if(lines, [](std::string_view line) { return line.starts_with('#'); });
  return lines;
}

Published parse_entry(std::string_view line) {
  Published entry;
  entry.name = identifier(take_word(line));
  const std::string_view word = take_word(line);
  const auto* const kind = std::ranges::find(kKinds, word);
  if (kind == kKinds.end()) throw Error("unknown kind '{}'", word);
  entry.kind = static_cast<Kind>(kind - kKinds.begin());
  if (entry.kind == Kind::Function || entry.kind == Kind::Method) entry.target = take_word(line);
  entry.signature = parse_signature(line);
  return entry;
}

std::set<std::string> type_lines(const Spec& spec) {
  std::set<std::string> lines;
  for (const Enum& type : spec.enums) {
    for (const EnumMember& member : type.members) {
      lines.insert(fmt::format("enum {} {} {} {}", type.name, member.name, member.constant, member.value));
    }
  }
  for (const Struct& type : spec.structs) {
    std::vector<std::string> fields;
    fields.reserve(type.fields.size());
    for (const Field& f : type.fields) fields.push_back(fmt::format("{} {} at {}", f.c_type, f.name, f.offset));
    lines.insert(fmt::format("struct {} {} ({})", type.name, type.size, join(fields)));
  }
  for (const Type& type : all_types()) {
    lines.insert(fmt::format("type {} {}", type.name, c_forms(type)));
    if (type.shape != Shape::Callback) continue;
    lines.insert(fmt::format("callback {} {}", type.name, show_signature(callback_signature(type))));
  }
  for (const HandWritten& function : spec.functions) {
    if (function.kind != Kind::Layer) continue;
    for (const auto& symbol : symbols_of(function.name, function.layers)) lines.insert("symbol " + symbol);
  }
  return lines;
}

std::string show_lines(const std::set<std::string>& lines) {
  std::string text(kHeading);
  for (const std::string& line : lines) text += line + '\n';
  return text.append(kEnd) + '\n';
}

}  // namespace

Lock parse_lock(const std::filesystem::path& path) {
  return within(path.string(), [&] {
    const std::string text = read_text(path);
    Lock lock;
    for (const std::string_view line : entries_of(text)) {
      within(fmt::format("'{}'", line.substr(0, line.find(' '))), [&] {
        const Published entry = parse_entry(line);
        if (!lock.emplace(entry.name, entry).second) throw Error("the name stands twice");
      });
    }
    return lock;
  });
}

std::string show_lock(const Model& model) {
  std::set<std::string> lines;
  for (const Function& f : model.functions) {
    lines.insert(fmt::format("{} {} {}{}", f.name, kKinds.at(static_cast<size_t>(f.kind)),
                             f.is_operator() ? f.target + " " : "", show_signature(f.signature)));
  }
  return show_lines(lines);
}

std::string show_types_lock(const Spec& spec) { return show_lines(type_lines(spec)); }

size_t check_types_lock(const std::filesystem::path& path, const Spec& spec) {
  return within(path.string(), [&] {
    std::set<std::string> lines = type_lines(spec);
    const std::string text = read_text(path);
    for (const std::string_view line : entries_of(text)) {
      if (lines.erase(std::string(line)) == 0) throw Error("'{}' is published, but has changed or gone", line);
    }
    return lines.size();
  });
}

}  // namespace capigen
