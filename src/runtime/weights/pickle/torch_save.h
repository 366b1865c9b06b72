// The two containers that torch.save puts a pickle and its storages in.
#pragma once

#include "runtime/weights/catalog.h"

namespace capi::runtime::weights {

// The default since PyTorch 1.6.
Catalog read_torch_zip(const SharedSource& source);

// The one before it: five pickles in a row, then each storage after its number of elements.
Catalog read_torch_pickles(const SharedSource& source);

}  // namespace capi::runtime::weights
