// The input is a file of torch.save's older format, in which no checksum keeps a mutation from the pickle.
#include "fuzz/harness.h"

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  if (size > 0 && (data[0] == '\x80' || data[0] == 'L')) load_or_refuse({data, size}, no_shard);
  return 0;
}
