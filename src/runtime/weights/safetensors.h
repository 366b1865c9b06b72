// A safetensors file is the size of its header in 8 bytes, the header in JSON, and the tensors' bytes with no gaps.
#pragma once

#include "runtime/weights/catalog.h"

namespace capi::runtime::weights {

Catalog read_safetensors(const SharedSource& source);

inline constexpr std::string_view kMetadataKey = "__metadata__";

// A shape there counts 4-bit numbers, and LibTorch's counts the pairs that it packs them in.
inline constexpr c10::ScalarType kPackedPairs = c10::ScalarType::Float4_e2m1fn_x2;

// Empty for a dtype that the format lacks.
std::string_view safetensors_name(c10::ScalarType dtype);

}  // namespace capi::runtime::weights
