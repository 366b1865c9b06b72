// NumPy's .npy format, and .npz, which is a zip archive of such files.
#pragma once

#include "runtime/weights/catalog.h"
#include "runtime/weights/zip.h"

namespace capi::runtime::weights {

inline constexpr std::string_view kNpyStart = "\x93NUMPY";
inline constexpr std::string_view kNpyEnding = ".npy";

// Its one array is named "".
Catalog read_npy(const SharedSource& source);

bool is_npz(const Zip& zip);
Catalog read_npz(const SharedSource& source, const Zip& zip);

// A code such as "f4" has no byte order. Nothing, or an empty code, where the other side has no such type.
std::optional<c10::ScalarType> dtype_of_numpy_code(std::string_view code);
std::string_view numpy_code(c10::ScalarType dtype);

// A complex element is two numbers.
int64_t bytes_of_one_number(c10::ScalarType dtype);

}  // namespace capi::runtime::weights
