#include "parse/yaml_fields.h"

#include <algorithm>

#include "support/error.h"
#include "support/files.h"
#include "support/text.h"

namespace capigen {
namespace {

// Names the entry that holds a syntax error, which the parser itself cannot do.
std::string entry_before(std::string_view text, int line) {
  std::string_view name;
  for (size_t start = 0; line >= 0 && start < text.size(); --line) {
    const size_t end = std::min(text.find('\n', start), text.size());
    std::string_view current = text.substr(start, end - start);
    if (strip_prefix(current, "- name:")) name = trim(current.substr(0, current.find('\r')));
    start = end + 1;
  }
  return name.empty() ? "" : fmt::format(", in or after '{}'", name);
}

YAML::Node field(const YAML::Node& map, const char* key) {
  if (!map.IsMap()) throw Error("expected a map with the key '{}'", key);
  return map[key];
}

}  // namespace

YAML::Node load_list(const std::filesystem::path& path) {
  const std::string text = read_text(path);
  std::vector<YAML::Node> documents;
  try {
    documents = YAML::LoadAll(text);
  } catch (const YAML::Exception& failure) {
    throw Error("malformed YAML at line {}{}: {}", failure.mark.line + 1, entry_before(text, failure.mark.line),
                failure.msg);
  }
  std::erase_if(documents, [](const YAML::Node& document) { return document.IsNull(); });
  if (documents.empty()) throw Error("the file is empty");
  if (documents.size() > 1 || !documents[0].IsSequence()) {
    throw Error("expected one YAML list of declarations");
  }
  return documents[0];
}

std::optional<std::string> optional_text(const YAML::Node& map, const char* key) {
  const YAML::Node value = field(map, key);
  if (!value || value.IsNull()) return std::nullopt;
  if (!value.IsScalar()) throw Error("'{}' is not a single value", key);
  return value.Scalar();
}

std::string text_field(const YAML::Node& map, const char* key) {
  auto text = optional_text(map, key);
  if (!text) throw Error("'{}' is missing", key);
  return std::move(*text);
}

bool flag_field(const YAML::Node& map, const char* key) {
  const std::optional<std::string> text = optional_text(map, key);
  bool flag = false;
  if (text && !YAML::convert<bool>::decode(map[key], flag))
    throw Error("'{}' is '{}', not true or false", key, *text);
  return flag;
}

YAML::Node list_field(const YAML::Node& map, const char* key) {
  const YAML::Node value = field(map, key);
  if (!value || !value.IsSequence()) throw Error("the list '{}' is missing", key);
  return value;
}

std::vector<std::string> texts_field(const YAML::Node& map, const char* key) {
  std::vector<std::string> texts;
  if (!field(map, key)) return texts;
  for (const YAML::Node& item : list_field(map, key)) {
    if (!item.IsScalar()) throw Error("an item of '{}' is not a single value", key);
    texts.push_back(item.Scalar());
  }
  return texts;
}

void allow_only(const YAML::Node& map, std::initializer_list<std::string_view> keys) {
  if (!map.IsMap()) throw Error("expected a map");
  for (const auto& entry : map) {
    const std::string key = entry.first.Scalar();
    if (std::ranges::find(keys, key) == keys.end()) throw Error("unknown key '{}'", key);
  }
}

std::string describe_entry(const YAML::Node& map, const char* key) {
  std::string name;
  if (map.IsMap() && map[key])
    name = (map[key].IsSequence() && map[key].size() > 0 ? map[key][0] : map[key]).Scalar();
  return fmt::format("'{}' at line {}", name.substr(0, name.find('(')), map.Mark().line + 1);
}

void for_each_entry(const std::filesystem::path& path, const char* key,
                    const std::function<void(const YAML::Node&)>& parse) {
  within(path.string(), [&] {
    for (const YAML::Node& node : load_list(path)) within(describe_entry(node, key), [&] { parse(node); });
  });
}

}  // namespace capigen
