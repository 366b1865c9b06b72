// The manifest of the library under test, and the table of libtorch-ffi's names.
#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

const nlohmann::json& manifest();

// Throws if there is none of that name.
const nlohmann::json& manifest_function(const std::string& name);

// The address of a symbol of the library, or nullptr.
void* library_symbol(const std::string& name);

struct FfiName {
  std::string name;
  std::string arguments;  // manifest types, with spaces between them
  std::string results;
};

std::vector<FfiName> libtorch_ffi_names();
