// The two containers that torch.save puts a pickle and its storages in.
#pragma once

#include <functional>

#include "runtime/weights/pickle/pickled_tensor.h"
#include "runtime/weights/zip.h"

namespace capi::runtime::weights {

using UsePickle = std::function<void(const Storages& storages, const Pickle& pickle)>;

// The default since PyTorch 1.6.
void open_torch_zip(const SharedSource& source, const Zip& zip, const UsePickle& use);

// The one before it: five pickles in a row, then each storage after its number of elements.
bool starts_like_torch_pickles(std::string_view start);
void open_torch_pickles(const SharedSource& source, const UsePickle& use);

}  // namespace capi::runtime::weights
