// The input is a .npy file, or a .npz archive of them.
#include "fuzz/harness.h"

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  load_or_refuse({data, size}, no_shard);
  return 0;
}
