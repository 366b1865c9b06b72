// Checked access to YAML. Every value is read as text, so that an argument called `n` or `y` stays a name.
#pragma once

#include <yaml-cpp/yaml.h>

#include <filesystem>
#include <functional>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace capigen {

// The file's one document, which must be a list.
YAML::Node load_list(const std::filesystem::path& path);

std::optional<std::string> optional_text(const YAML::Node& map, const char* key);
std::string text_field(const YAML::Node& map, const char* key);
bool flag_field(const YAML::Node& map, const char* key);  // false where it is absent
YAML::Node list_field(const YAML::Node& map, const char* key);

// The list's items, each a single value; none where the key is absent.
std::vector<std::string> texts_field(const YAML::Node& map, const char* key);

// Refuses any other key, which is most likely a misspelling.
void allow_only(const YAML::Node& map, std::initializer_list<std::string_view> keys);

// "'sort' at line 12", for messages.
std::string describe_entry(const YAML::Node& map, const char* key = "name");

// Parses each entry of the file's list. A failure names the file, and the entry by its line and its `key`.
void for_each_entry(const std::filesystem::path& path, const char* key,
                    const std::function<void(const YAML::Node&)>& parse);

}  // namespace capigen
