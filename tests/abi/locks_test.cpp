// The built library, its headers and its manifest hold exactly what the locks have published.
#include <capi/capi.h>
#include <dlfcn.h>
#include <gmock/gmock.h>

#include <cstdio>
#include <fstream>
#include <set>
#include <sstream>

#include "support/manifest.h"

namespace {

using Json = nlohmann::json;
using Lines = std::set<std::string>;

Lines lock_lines(const std::string& name, const std::string& start = "") {
  Lines lines;
  std::ifstream file(CAPI_TEST_SOURCE "/spec/" + name);
  for (std::string line; std::getline(file, line);) {
    if (!line.starts_with('#') && line.starts_with(start)) lines.insert(line);
  }
  return lines;
}

// Sets this large are unreadable when printed whole.
void expect_same_lines(const Lines& actual, const Lines& locked) {
  std::vector<std::string> gone;
  std::vector<std::string> unlisted;
  std::ranges::set_difference(locked, actual, std::back_inserter(gone));
  std::ranges::set_difference(actual, locked, std::back_inserter(unlisted));
  EXPECT_THAT(locked, testing::Not(testing::IsEmpty()));
  EXPECT_THAT(gone, testing::IsEmpty());
  EXPECT_THAT(unlisted, testing::IsEmpty());
}

Lines exported_symbols() {
  Lines symbols;
  // NOLINTNEXTLINE(bugprone-command-processor): the path is the build's own
  FILE* output = popen("nm --dynamic --defined-only --format=posix '" CAPI_TEST_LIBRARY "'", "r");
  for (char name[256]; std::fscanf(output, "%255s%*[^\n]", name) == 1;) symbols.insert(name);
  EXPECT_EQ(pclose(output), 0);
  return symbols;
}

std::string typed_names(const Json& items) {
  std::string text;
  for (const Json& item : items) {
    text += (text.empty() ? "" : ", ") + item.at("type").get<std::string>() +
            (item.value("optional", false) ? "?" : "") + (item.value("mutable", false) ? "! " : " ") +
            item.at("name").get<std::string>();
  }
  return "(" + text + ")";
}

TEST(Locks, TheManifestHasEachLockedNameWithItsSignatureAndNoOther) {
  Lines lines;
  for (const Json& function : manifest().at("functions")) {
    std::string kind = function.at("kind");
    if (kind == "operator") {
      const std::string schema = function.at("schema");
      kind = (function.at("method") == true ? "method " : "function ") + schema.substr(0, schema.find('('));
    }
    const std::string returns = function.at("returns");
    lines.insert(function.at("name").get<std::string>() + " " + kind + " " + typed_names(function.at("params")) +
                 " -> " + typed_names(function.at("results")) + (returns == "error" ? "" : " returns " + returns));
  }
  expect_same_lines(lines, lock_lines("names.lock"));
}

TEST(Locks, TheManifestHasTheReleaseThatEachNameIsLockedUnder) {
  std::ifstream file(CAPI_TEST_SOURCE "/spec/names.lock");
  std::string since;
  size_t in_the_first = 0;
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with("# Since ")) since = line.substr(8);
    if (line.starts_with('#')) continue;
    EXPECT_EQ(manifest_function(line.substr(0, line.find(' '))).at("since"), since) << line;
    in_the_first += since == "0.1.0" ? 1 : 0;
  }
  EXPECT_EQ(in_the_first, 6727) << "the names of release 0.1.0";
  EXPECT_EQ(manifest_function("library_version").at("since"), "0.2.0");
}

TEST(Locks, TheLibraryExportsTheLockedSymbolsAndNothingElse) {
  Lines locked;
  for (const std::string& line : lock_lines("types.lock", "symbol ")) locked.insert(line.substr(7));
  for (const std::string& line : lock_lines("names.lock")) {
    std::string name;
    std::string kind;
    std::istringstream(line) >> name >> kind;
    if (kind == "function") locked.insert(name);
    if (kind == "function" || kind == "method") locked.insert({"capi_u_" + name, "capi_m_" + name});
    if (kind != "runtime") continue;
    for (const std::string symbol : manifest_function(name).at("symbols")) locked.insert(symbol);
  }
  expect_same_lines(exported_symbols(), locked);
}

TEST(Locks, TheHeaderAndTheManifestHaveTheLockedEnumValues) {
  std::ostringstream header;
  header << std::ifstream(CAPI_TEST_INCLUDE "/capi/types.h").rdbuf();
  // The enums behind integers are PyTorch's, and have no C constants.
  Json enums = manifest().at("enums");
  for (const Json& function : manifest().at("functions")) {
    for (const Json& param : function.at("params")) enums.erase(param.value("enum", ""));
  }
  size_t members = 0;
  for (const Json& type : enums) members += type.size();
  const Lines lines = lock_lines("types.lock", "enum ");
  EXPECT_EQ(lines.size(), members);
  for (const std::string& line : lines) {
    std::string type;
    std::string name;
    std::string constant;
    int value = 0;
    std::istringstream(line.substr(5)) >> type >> name >> constant >> value;
    EXPECT_EQ(manifest().at("enums").at(type).at(name), value);
    EXPECT_THAT(header.str(), testing::ContainsRegex(" " + constant + " = " + std::to_string(value) + "[,\n]"));
  }
}

// The library asserts at compile time that the manifest's layouts are the compiler's.
TEST(Locks, TheManifestHasTheLockedStructLayouts) {
  Lines lines;
  for (const auto& [name, type] : manifest().at("structs").items()) {
    std::string fields;
    for (const Json& field : type.at("fields")) {
      fields += (fields.empty() ? "" : ", ") + field.at("type").get<std::string>() + " " +
                field.at("name").get<std::string>() + " at " + field.at("offset").dump();
    }
    lines.insert("struct " + name + " " + type.at("size").dump() + " (" + fields + ")");
  }
  expect_same_lines(lines, lock_lines("types.lock", "struct "));
  EXPECT_EQ(sizeof(capi_options), manifest().at("structs").at("capi_options").at("size"));
}

TEST(Locks, NoBareAliasHidesASymbolOfLibTorchOrOfTheSystem) {
  void* libtorch = dlopen("libtorch.so", RTLD_NOW | RTLD_NOLOAD);
  ASSERT_NE(libtorch, nullptr);
  ASSERT_NE(dlsym(libtorch, "malloc"), nullptr) << "the search reaches what LibTorch depends on";
  for (const Json& function : manifest().at("functions")) {
    const std::string alias = function.value("bare_symbol", "");
    EXPECT_EQ(dlsym(libtorch, alias.c_str()), nullptr) << alias;
  }
}

}  // namespace
