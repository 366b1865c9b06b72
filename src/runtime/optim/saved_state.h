// The state of an optimizer or a scaler, as named tensors. docs/guides/training.md gives the format.
#pragma once

#include <ATen/core/Tensor.h>

#include <map>
#include <string>
#include <string_view>

#include "runtime/base/named_tensors.h"

namespace capi::runtime {

// Begins with the format's version.
class StateWriter {
 public:
  StateWriter();

  void add_tensor(std::string name, const at::Tensor& tensor);  // a copy on the CPU
  void add_double(std::string name, double value);
  void add_int(std::string name, int64_t value);
  void add_text(std::string name, std::string_view text);

  NamedTensors finish() { return std::move(entries_); }

 private:
  NamedTensors entries_;
};

// Refuses, as the arguments "names" and "tensors", a state of another version and an entry that is missing,
// doubled, of the wrong form or left over.
class StateReader {
 public:
  StateReader(at::ArrayRef<std::string_view> names, at::TensorList tensors);

  [[nodiscard]] bool has(std::string_view name) const { return entries_.contains(name); }
  at::Tensor take_tensor(std::string_view name, at::IntArrayRef sizes);
  double take_double(std::string_view name);
  int64_t take_int(std::string_view name);
  std::string take_text(std::string_view name);

  void finish() const;

 private:
  at::Tensor take(std::string_view name);

  std::map<std::string_view, at::Tensor> entries_;
};

}  // namespace capi::runtime
