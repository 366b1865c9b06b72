#pragma once

#include "runtime/weights/pickle/pickled_tensor.h"

namespace capi::runtime::weights {

// Finds the tensors and NumPy arrays in nested dicts, lists, tuples and objects, and names each by its keys and
// places, with dots between.
Catalog catalog_of_checkpoint(const SharedSource& source, const Storages& storages, const Pickle& pickle);

}  // namespace capi::runtime::weights
