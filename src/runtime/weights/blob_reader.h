#pragma once

#include <span>
#include <vector>

#include "runtime/weights/catalog.h"

namespace capi::runtime::weights {

struct BlobRead {
  const Blob* blob;
  int64_t from;  // 0 if the blob is compressed, which is then read whole
  std::span<std::byte> destination;
};

// Reads on as many threads as an operator may use. A blob that is read whole must match its checksum, if it has
// one.
void read_blobs(const std::vector<BlobRead>& reads);

std::string read_blob(const Blob& blob);

// At most that many of its first bytes, unchecked.
std::string read_start(const Blob& blob, int64_t size);

}  // namespace capi::runtime::weights
