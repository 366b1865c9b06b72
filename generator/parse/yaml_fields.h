// Checked access to YAML. Every value is read as text, so that an argument called `n` or `y` stays a name.
#pragma once

#include <yaml-cpp/yaml.h>

#include <filesystem>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

namespace capigen {

// The file's one document, which must be a list that is not empty.
YAML::Node load_list(const std::filesystem::path& path);

std::optional<std::string> optional_text(const YAML::Node& map, const char* key);
std::string text_field(const YAML::Node& map, const char* key);
bool flag_field(const YAML::Node& map, const char* key);  // false where it is absent
YAML::Node list_field(const YAML::Node& map, const char* key);

// Refuses any other key, which is most likely a misspelling.
void allow_only(const YAML::Node& map, std::initializer_list<std::string_view> keys);

// "'sort' at line 12", for messages.
std::string describe_entry(const YAML::Node& map, const char* key = "name");

}  // namespace capigen
