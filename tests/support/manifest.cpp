#include "support/manifest.h"

#include <dlfcn.h>

#include <fstream>
#include <map>
#include <sstream>

#include "support/places.h"

const nlohmann::json& manifest() {
  static const nlohmann::json json = nlohmann::json::parse(std::ifstream(manifest_file()));
  return json;
}

const nlohmann::json& manifest_function(const std::string& name) {
  static const auto by_name = [] {
    std::map<std::string, const nlohmann::json*> functions;
    for (const auto& function : manifest().at("functions")) functions[function.at("name")] = &function;
    return functions;
  }();
  if (!by_name.contains(name)) throw std::out_of_range("the manifest has no " + name);
  return *by_name.at(name);
}

void* library_symbol(const std::string& name) {
  // By its SONAME, so that it is the copy which this program is linked to.
  static void* const library = dlopen("libtorch_capi.so.1", RTLD_NOW);
  return library != nullptr ? dlsym(library, name.c_str()) : nullptr;
}

std::vector<FfiName> libtorch_ffi_names() {
  std::ifstream file(source_file("tests/support/libtorch-ffi-names.tsv"));
  std::vector<FfiName> names;
  std::string line;
  std::getline(file, line);  // the heading
  while (std::getline(file, line)) {
    std::istringstream fields(line);
    FfiName& row = names.emplace_back();
    for (std::string* field : {&row.name, &row.arguments, &row.results}) std::getline(fields, *field, '\t');
  }
  return names;
}
