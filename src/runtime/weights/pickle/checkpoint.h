#pragma once

#include "runtime/weights/pickle/pickled_tensor.h"

namespace capi::runtime::weights {

// Finds the tensors in nested dicts, lists, tuples and objects, and names each by its keys and places, with dots
// between.
Catalog catalog_of_checkpoint(const SharedSource& source, const Storages& storages, const Node& root);

}  // namespace capi::runtime::weights
