// C values to C++ values. There is a to_<type> for each type of the table, and a to_<type>_or_none where it can
// be optional. Each takes the argument's name last, and throws BadArgument. They are out of line, which keeps the
// thousands of wrappers small and quick to compile.
#pragma once

#include <c10/core/Scalar.h>
#include <c10/core/Stream.h>
#include <c10/core/SymIntArrayRef.h>
#include <c10/core/TensorOptions.h>
#include <c10/util/OptionalArrayRef.h>
#include <c10/util/SmallVector.h>

#include <array>
#include <optional>
#include <span>
#include <string_view>

#include "capi/types.h"

namespace capi {

// Hosts do not all keep a bool to 0 and 1, and C++ may misread any other byte.
inline bool truth(const bool& byte) { return *reinterpret_cast<const unsigned char*>(&byte) != 0; }

template <class T>
std::optional<T> value_or_none(const T* value) {
  return value != nullptr ? std::optional(*value) : std::nullopt;
}
inline std::optional<bool> value_or_none(const bool* value) {
  return value != nullptr ? std::optional(truth(*value)) : std::nullopt;
}

[[noreturn]] void refuse_null(const char* name, int64_t item = -1);

// Gives the count, as a size.
size_t checked_count(const void* items, int64_t count, const char* name);

// Whether an optional list is None.
inline bool is_none(int64_t count) { return count == CAPI_NONE; }

c10::DeviceIndex to_device_index(int64_t value, const char* name);

c10::ScalarType to_dtype(int32_t value, const char* name);
c10::Layout to_layout(int32_t value, const char* name);
c10::MemoryFormat to_memory_format(int32_t value, const char* name);
c10::DeviceType to_device_type(int32_t value, const char* name);
std::optional<c10::ScalarType> to_dtype_or_none(int32_t value, const char* name);
std::optional<c10::Layout> to_layout_or_none(int32_t value, const char* name);
std::optional<c10::MemoryFormat> to_memory_format_or_none(int32_t value, const char* name);

c10::Scalar to_any_scalar(const capi_scalar* value, const char* name);

// An int is most often a default, such as alpha.
[[gnu::always_inline]] inline c10::Scalar to_scalar(const capi_scalar* value, const char* name) {
  return value != nullptr && value->kind == CAPI_SCALAR_INT ? c10::Scalar(value->integer)
                                                            : to_any_scalar(value, name);
}

c10::Device to_device(const capi_device* value, const char* name);
c10::Stream to_stream(const capi_stream* value, const char* name);
std::optional<c10::Scalar> to_scalar_or_none(const capi_scalar* value, const char* name);
std::optional<c10::Device> to_device_or_none(const capi_device* value, const char* name);

std::string_view to_string(const char* text, const char* name);
std::optional<std::string_view> to_string_or_none(const char* text, const char* name);

c10::IntArrayRef to_int_list(const int64_t* items, int64_t count, const char* name);
c10::ArrayRef<double> to_double_list(const double* items, int64_t count, const char* name);
std::optional<c10::IntArrayRef> to_int_list_or_none(const int64_t* items, int64_t count, const char* name);
std::optional<c10::ArrayRef<double>> to_double_list_or_none(const double* items, int64_t count, const char* name);
c10::SmallVector<c10::Scalar, 16> to_scalar_list(const capi_scalar* items, int64_t count, const char* name);
c10::SmallVector<std::string_view, 16> to_string_list(const char* const* items, int64_t count, const char* name);

c10::SymIntArrayRef to_symbolic(c10::IntArrayRef items, const char* name);
c10::OptionalArrayRef<c10::SymInt> to_symbolic(std::optional<c10::IntArrayRef> items, const char* name);

void copy_bool_list(const bool* items, int64_t count, const char* name, std::span<bool> destination);

template <size_t Length>
std::array<bool, Length> to_bool_list(const bool* items, int64_t count, const char* name) {
  std::array<bool, Length> list{};
  copy_bool_list(items, count, name, list);
  return list;
}

std::span<const std::byte> to_bytes(const void* data, int64_t size, const char* name);
std::span<std::byte> to_buffer(void* data, int64_t size, const char* name);

}  // namespace capi
