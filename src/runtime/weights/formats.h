#pragma once

#include <functional>

#include "runtime/weights/catalog.h"
#include "runtime/weights/pickle/torch_save.h"
#include "runtime/weights/zip.h"

namespace capi::runtime::weights {

using OpenShard = std::function<SharedSource(const std::string& path)>;

// Tells the format by the first bytes. The files that an index names are opened with `open_shard`.
Catalog read_catalog(const SharedSource& source, Checksums checksums,
                     const OpenShard& open_shard = open_one_of_many);

// For either of torch.save's formats.
void open_pickle(const SharedSource& source, const UsePickle& use);

// For a model, which LibTorch loads but whose errors would not name the cause. `wanted` is such as "a TorchScript
// model".
Zip open_zip(const SharedSource& source, const char* wanted, Checksums checksums = Checksums::Verify);

}  // namespace capi::runtime::weights
