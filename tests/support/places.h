// Where the tests run. The kit for a GPU machine has moved away from the checkout, and says so by these variables.
#pragma once

#include <cstdlib>
#include <string>

inline std::string variable_or(const char* name, const char* otherwise) {
  const char* const value = std::getenv(name);
  return value != nullptr ? value : otherwise;
}

inline std::string source_file(const std::string& path) {
  return variable_or("CAPI_TEST_SOURCE", CAPI_TEST_SOURCE) + "/" + path;
}

inline std::string manifest_file() { return variable_or("CAPI_TEST_MANIFEST", CAPI_TEST_MANIFEST); }

// What takes the place of a GPU: "cpu", "stand-in", or nothing.
inline std::string rehearsal() { return variable_or("CAPI_TEST_REHEARSAL", ""); }
