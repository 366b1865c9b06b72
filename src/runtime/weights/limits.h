// What a file of weights may hold. docs/guides/weights.md states these, beside the largest real models.
#pragma once

#include <cstdint>

namespace capi::runtime::weights {

inline constexpr int64_t kLargestHeader = 100'000'000;   // a JSON header or index, a zip's directory, all names
inline constexpr int64_t kLargestArrayHeader = 100'000;  // of a .npy file; ten times what NumPy itself reads
inline constexpr int64_t kLargestPickle = 1'000'000'000;
inline constexpr int64_t kMostPickledObjects = 10'000'000;
inline constexpr int64_t kMostTensors = 1'000'000;
inline constexpr int64_t kMostNesting = 100;
inline constexpr int64_t kMostDimensions = 64;

}  // namespace capi::runtime::weights
