// The input is JSON, a NUL, and data. It is tried as a safetensors file, whose header size so stays right under
// mutation; as an index, whose shard is a small file of that kind; and as it is.
#include "fuzz/harness.h"

namespace {

std::string safetensors(std::string_view header, std::string_view data) {
  const uint64_t size = header.size();
  return std::string(reinterpret_cast<const char*>(&size), sizeof size).append(header).append(data);
}

weights::SharedSource shard(const std::string& path) {
  return weights::in_memory(path, safetensors(R"({"a":{"dtype":"U8","shape":[1],"data_offsets":[0,1]}})", "x"));
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  const std::string_view input(data, size);
  const std::string_view json = input.substr(0, input.find('\0'));
  load_or_refuse(safetensors(json, input.substr(std::min(size, json.size() + 1))), no_shard);
  load_or_refuse(std::string(json), shard);
  load_or_refuse(std::string(input), no_shard);
  return 0;
}
