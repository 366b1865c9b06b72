// spec/names.lock and spec/types.lock, with what the model adds to them.
#include <set>

#include "emit/emit.h"
#include "model/lock.h"
#include "model/signature.h"
#include "support/error.h"
#include "support/text.h"

namespace capigen {
namespace {

std::string sorted_lines(const std::set<std::string>& lines) {
  std::string text;
  for (const std::string& line : lines) text += line + '\n';
  return text;
}

std::string lock_file(const std::string& body) {
  return fmt::format("# Published, and never to change. Only scripts/update-lock writes this file.\n{}{}\n", body,
                     kLockEnd);
}

std::string names_by_release(const Model& model) {
  std::map<VersionNumbers, std::set<std::string>> releases;
  for (const Function& f : model.functions) {
    releases[version_numbers(f.since)].insert(
        fmt::format("{} {} {}{}", f.name, kKindWords.at(static_cast<size_t>(f.kind)),
                    f.is_operator() ? f.target + " " : "", show_signature(f.signature)));
  }
  std::string text;
  for (const auto& [version, lines] : releases) {
    text += fmt::format("{}{}\n{}", kLockSince, fmt::join(version, "."), sorted_lines(lines));
  }
  return text;
}

}  // namespace

Files emit_locks(const Model& model) {
  return {{"names.lock", lock_file(names_by_release(model))},
          {"types.lock", lock_file(sorted_lines(type_lines(model.spec)))}};
}

}  // namespace capigen
