// The whole pipeline: parse, name, emit.
#pragma once

#include <filesystem>
#include <ostream>
#include <string>

namespace capigen {

struct Request {
  std::filesystem::path declarations;
  std::filesystem::path libtorch_include;
  std::string libtorch_version;
  std::filesystem::path spec;
  std::filesystem::path output;
  size_t shards = 8;
  bool update_lock = false;   // record the new names, and list what came and went
  bool require_lock = false;  // fail if there are new names
};

// Throws Error, having written nothing, if the input is at fault.
void generate(const Request& request, std::ostream& report);

}  // namespace capigen
