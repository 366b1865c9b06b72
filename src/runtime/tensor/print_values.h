// The part of a printed tensor that stands in square brackets.
#pragma once

#include <ATen/core/Tensor.h>

#include <optional>
#include <string>

namespace capi::runtime {

struct PrintOptions {
  int precision = 4;
  int64_t threshold = 1000;
  int64_t edge_items = 3;
  int64_t line_width = 80;
  std::optional<bool> scientific{};
};

// For a strided tensor that holds values. `column` is where the text will begin in its line.
std::string print_values(const at::Tensor& tensor, size_t column, const PrintOptions& options);

}  // namespace capi::runtime
