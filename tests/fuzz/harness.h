// What the fuzzers share: whatever the bytes, they load or get one of the errors that are meant for a file.
#pragma once

#include <ATen/core/Tensor.h>

#include <cstdlib>

#include "runtime/base/bounds.h"
#include "runtime/weights/formats.h"
#include "runtime/weights/load.h"

namespace weights = capi::runtime::weights;

inline void check_within_its_storage(const at::Tensor& tensor) {
  if (tensor.layout() == at::kStrided && capi::runtime::overruns_storage(tensor)) std::abort();
}

// Any other exception ends the process, which the fuzzer reports.
inline void load_or_refuse(std::string bytes, const weights::OpenShard& open_shard) {
  try {
    const weights::Catalog catalog = weights::read_catalog(weights::in_memory("input", std::move(bytes)),
                                                           weights::Checksums::Verify, open_shard);
    if (!catalog.entries().empty())
      check_within_its_storage(weights::load_one(catalog, catalog.entries().back(), at::kCPU));
    for (const at::Tensor& tensor : weights::load_all(catalog, at::kCPU)) check_within_its_storage(tensor);
  } catch (const capi::runtime::FileError& error) {
    if (!weights::is_text(error.what())) std::abort();
  } catch (const capi::runtime::Unsupported& error) {
    if (!weights::is_text(error.what())) std::abort();
  }
}

inline weights::SharedSource no_shard(const std::string& path) {
  throw capi::runtime::FileError(path, "is not there");
}
