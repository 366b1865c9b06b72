#include "core/arguments.h"

#include <limits>

#include "core/enums.h"
#include "core/error.h"
#include "core/list_check.h"

namespace capi {
namespace {

template <class Value, class Convert>
auto unless_none(Value value, const char* name, Convert convert) {
  return value != Value{} ? std::optional(convert(value, name)) : std::nullopt;
}

[[noreturn, gnu::noinline]] void refuse_scalar_kind(int32_t kind, const char* name, int64_t item) {
  throw BadArgument(name, "has the unknown scalar kind " + std::to_string(kind), item);
}

inline c10::Scalar scalar_from(const capi_scalar& value, const char* name, int64_t item) {
  switch (value.kind) {
    case CAPI_SCALAR_INT: return value.integer;
    case CAPI_SCALAR_UINT: return static_cast<uint64_t>(value.integer);
    case CAPI_SCALAR_DOUBLE: return value.real;
    case CAPI_SCALAR_BOOL: return value.integer != 0;
    case CAPI_SCALAR_COMPLEX: return c10::complex<double>(value.real, value.imag);
    default: refuse_scalar_kind(value.kind, name, item);
  }
}

}  // namespace

void refuse_null(const char* name, int64_t item) { throw BadArgument(name, "is NULL", item); }

size_t checked_count(const void* items, int64_t count, const char* name) {
  if (const char* fault = list_fault(items, count)) throw BadArgument(name, fault);
  return static_cast<size_t>(count);
}

c10::DeviceIndex to_device_index(int64_t value, const char* name) {
  if (value < -1 || value > std::numeric_limits<c10::DeviceIndex>::max()) {
    throw BadArgument(name, "has the device index " + std::to_string(value) + ", which is out of range");
  }
  return static_cast<c10::DeviceIndex>(value);
}

c10::ScalarType to_dtype(int32_t value, const char* name) { return enum_from_c<c10::ScalarType>(value, name); }
c10::Layout to_layout(int32_t value, const char* name) { return enum_from_c<c10::Layout>(value, name); }
c10::MemoryFormat to_memory_format(int32_t value, const char* name) {
  return enum_from_c<c10::MemoryFormat>(value, name);
}
c10::DeviceType to_device_type(int32_t value, const char* name) {
  return enum_from_c<c10::DeviceType>(value, name);
}

std::optional<c10::ScalarType> to_dtype_or_none(int32_t value, const char* name) {
  return unless_none(value, name, to_dtype);
}
std::optional<c10::Layout> to_layout_or_none(int32_t value, const char* name) {
  return unless_none(value, name, to_layout);
}
std::optional<c10::MemoryFormat> to_memory_format_or_none(int32_t value, const char* name) {
  return unless_none(value, name, to_memory_format);
}

c10::Scalar to_any_scalar(const capi_scalar* value, const char* name) {
  if (value == nullptr) refuse_null(name);
  return scalar_from(*value, name, -1);
}

std::optional<c10::Scalar> to_scalar_or_none(const capi_scalar* value, const char* name) {
  return unless_none(value, name, to_any_scalar);
}

c10::Device to_device(const capi_device* value, const char* name) {
  if (value == nullptr) refuse_null(name);
  const auto type = to_device_type(value->type, name);
  if (type == c10::kCPU && value->index > 0) {
    throw BadArgument(name, "has the index " + std::to_string(value->index) + ", but the CPU's is -1 or 0");
  }
  return {type, to_device_index(value->index, name)};
}

std::optional<c10::Device> to_device_or_none(const capi_device* value, const char* name) {
  if (value == nullptr || value->type == 0) return std::nullopt;
  return to_device(value, name);
}

c10::Stream to_stream(const capi_stream* value, const char* name) {
  if (value == nullptr) refuse_null(name);
  return c10::Stream(c10::Stream::UNSAFE, to_device(&value->device, name), value->id);
}

std::string_view to_string(const char* text, const char* name) {
  if (text == nullptr) refuse_null(name);
  return text;
}

std::optional<std::string_view> to_string_or_none(const char* text, const char* name) {
  return unless_none(text, name, to_string);
}

c10::IntArrayRef to_int_list(const int64_t* items, int64_t count, const char* name) {
  return {items, checked_count(items, count, name)};
}

c10::ArrayRef<double> to_double_list(const double* items, int64_t count, const char* name) {
  return {items, checked_count(items, count, name)};
}

std::optional<c10::IntArrayRef> to_int_list_or_none(const int64_t* items, int64_t count, const char* name) {
  return is_none(count) ? std::nullopt : std::optional(to_int_list(items, count, name));
}

std::optional<c10::ArrayRef<double>> to_double_list_or_none(const double* items, int64_t count, const char* name) {
  return is_none(count) ? std::nullopt : std::optional(to_double_list(items, count, name));
}

c10::SmallVector<c10::Scalar, 16> to_scalar_list(const capi_scalar* items, int64_t count, const char* name) {
  c10::SmallVector<c10::Scalar, 16> list;
  list.reserve(checked_count(items, count, name));
  for (int64_t i = 0; i < count; ++i) list.push_back(scalar_from(items[i], name, i));
  return list;
}

c10::SmallVector<std::string_view, 16> to_string_list(const char* const* items, int64_t count, const char* name) {
  c10::SmallVector<std::string_view, 16> list;
  list.reserve(checked_count(static_cast<const void*>(items), count, name));
  for (int64_t i = 0; i < count; ++i) {
    if (items[i] == nullptr) refuse_null(name, i);
    list.emplace_back(items[i]);
  }
  return list;
}

// A SymInt uses the most negative integers to mark pointers, so a list is viewed as SymInts only if it has none.
c10::SymIntArrayRef to_symbolic(c10::IntArrayRef items, const char* name) {
  for (size_t i = 0; i < items.size(); ++i) {
    if (c10::SymInt::check_range(items[i])) continue;
    throw BadArgument(name, "is " + std::to_string(items[i]) + ", which is too far below 0 for a size",
                      static_cast<int64_t>(i));
  }
  return c10::fromIntArrayRefUnchecked(items);
}

c10::OptionalArrayRef<c10::SymInt> to_symbolic(std::optional<c10::IntArrayRef> items, const char* name) {
  if (!items) return std::nullopt;
  return to_symbolic(*items, name);
}

void copy_bool_list(const bool* items, int64_t count, const char* name, std::span<bool> destination) {
  if (checked_count(items, count, name) != destination.size()) {
    throw BadArgument(name,
                      "has " + std::to_string(count) + " items, but needs " + std::to_string(destination.size()));
  }
  for (size_t i = 0; i < destination.size(); ++i) destination[i] = truth(items[i]);
}

std::span<const std::byte> to_bytes(const void* data, int64_t size, const char* name) {
  return {static_cast<const std::byte*>(data), checked_count(data, size, name)};
}

std::span<std::byte> to_buffer(void* data, int64_t size, const char* name) {
  return {static_cast<std::byte*>(data), checked_count(data, size, name)};
}

}  // namespace capi
