// What the fuzzers share: whatever the bytes, they load or get one of the errors that are meant for a file.
#pragma once

#include <ATen/core/Tensor.h>

#include <cstdlib>

#include "runtime/base/bounds.h"
#include "runtime/weights/formats.h"
#include "runtime/weights/load.h"
#include "runtime/weights/pickle/pickled_value.h"

namespace weights = capi::runtime::weights;

inline void check_within_its_storage(const at::Tensor& tensor) {
  if (tensor.layout() == at::kStrided && capi::runtime::overruns_storage(tensor)) std::abort();
}

// Any other exception ends the process, which the fuzzer reports.
template <class Load>
void allowing_refusals(Load load) {
  try {
    load();
  } catch (const capi::runtime::FileError& error) {
    if (!weights::is_text(error.what())) std::abort();
  } catch (const capi::runtime::Unsupported& error) {
    if (!weights::is_text(error.what())) std::abort();
  }
}

inline void load_or_refuse(std::string bytes, const weights::OpenShard& open_shard) {
  allowing_refusals([&] { weights::load_value(weights::in_memory("input", bytes), at::kCPU); });
  allowing_refusals([&] {
    const weights::Catalog catalog = weights::read_catalog(weights::in_memory("input", std::move(bytes)),
                                                           weights::Checksums::Verify, open_shard);
    if (!catalog.entries().empty())
      check_within_its_storage(weights::load_one(catalog, catalog.entries().back(), at::kCPU));
    for (const at::Tensor& tensor : weights::load_all(catalog, at::kCPU)) check_within_its_storage(tensor);
    for (const at::Tensor& tensor : weights::load_all(catalog, at::kCPU, {.dtype = at::kHalf}))
      check_within_its_storage(tensor);
  });
}

inline weights::SharedSource no_shard(const std::string& path) {
  throw capi::runtime::FileError(path, "is not there");
}
