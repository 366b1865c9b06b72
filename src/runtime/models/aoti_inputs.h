// What an AOTInductor model was compiled for. A package records that only in the C++ source that it carries, as
// checks which are off by default and which read out of bounds when the rank is wrong.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace capi::runtime {

struct ExpectedDim {
  std::optional<int64_t> size{};  // or else it is dynamic
  int64_t least = 0;
  int64_t most = INT64_MAX;
  bool is_read = false;  // the model takes a dynamic size from here, and assumes the others from those
  std::optional<int64_t> stride{};
  bool operator==(const ExpectedDim&) const = default;
};

struct ExpectedInput {
  std::string dtype;  // as in Python
  std::optional<int64_t> device_type;
  std::vector<ExpectedDim> dims;
  bool operator==(const ExpectedInput&) const = default;
};

inline constexpr int64_t kMostExpectedDims = 64;

// Gives nothing for a source that has no checks of the form that PyTorch writes.
std::optional<std::vector<ExpectedInput>> read_expected_inputs(std::string_view source);

}  // namespace capi::runtime
