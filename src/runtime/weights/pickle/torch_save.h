// The two containers that torch.save puts a pickle and its storages in.
#pragma once

#include "runtime/weights/catalog.h"
#include "runtime/weights/zip.h"

namespace capi::runtime::weights {

// The default since PyTorch 1.6.
Catalog read_torch_zip(const SharedSource& source, Checksums checksums);

// The one before it: five pickles in a row, then each storage after its number of elements.
bool starts_like_torch_pickles(std::string_view start);
Catalog read_torch_pickles(const SharedSource& source);

}  // namespace capi::runtime::weights
