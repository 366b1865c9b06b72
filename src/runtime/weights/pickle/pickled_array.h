// Recognizes the calls with which NumPy pickles an array. Its data is in the pickle itself.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <unordered_map>

#include "runtime/weights/catalog.h"
#include "runtime/weights/pickle/pickle.h"

namespace capi::runtime::weights {

class PickledArrays {
 public:
  explicit PickledArrays(const Pickle& pickle) : pickle_(pickle), bytes_left_(pickle.end) {}

  // nullptr unless the node is an array whose dtype a tensor can have. An array that the pickle refers to twice
  // gives the same part, so its tensors share memory. `name` makes the array's name, for an error.
  const Part* find(const Node& node, const std::function<std::string()>& name);

 private:
  std::optional<Part> read(const Node& node, const std::function<std::string()>& name);

  const Pickle& pickle_;
  int64_t bytes_left_;
  std::unordered_map<const Node*, std::optional<Part>> known_;
};

}  // namespace capi::runtime::weights
