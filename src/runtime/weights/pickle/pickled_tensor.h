// Recognizes the calls with which torch.save pickles a tensor.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "runtime/weights/catalog.h"
#include "runtime/weights/pickle/pickle.h"

namespace capi::runtime::weights {

// What a persistent id says of a storage.
struct StorageId {
  std::string key;
  c10::ScalarType dtype;
  int64_t bytes;
  int64_t offset;  // in elements; before PyTorch 0.4, a storage could be a view of another
};

// Nothing for an id that is no storage's.
std::optional<StorageId> storage_id(const Source& source, const Node& id);

using Storages = std::map<std::string, std::shared_ptr<const Blob>>;

bool is_tensor(const Node& node);

// For a node that is_tensor. The entry is checked to lie within its storages.
Entry pickled_tensor(const Source& source, const Storages& storages, const Node& node, std::string name);

}  // namespace capi::runtime::weights
