// The input is a file of torch.save's zip format.
#include "fuzz/harness.h"

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  if (std::string_view(data, size).starts_with(weights::kZipStart)) load_or_refuse({data, size}, no_shard);
  return 0;
}
