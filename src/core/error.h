// The error object that crosses the boundary.
#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <mutex>
#include <string>
#include <string_view>

#include "capi/types.h"

struct capi_error {
  int32_t kind = 0;
  std::string message;

  // Putting names to a stack takes long, so it waits until somebody asks.
  std::function<std::string()> make_backtrace;
  std::once_flag backtrace_made;
  std::string backtrace;
};

namespace capi {

// An error whose message is the pieces joined. With no memory left, it is out_of_memory_error().
capi_error* make_error(int32_t kind, std::initializer_list<std::string_view> pieces) noexcept;

// Needs no memory, and may be released any number of times.
capi_error* out_of_memory_error() noexcept;

// "<function>: argument '<argument>' <fault>", which also names the item of a list unless that is negative.
capi_error* argument_error(int32_t kind, const char* function, const char* argument, int64_t item,
                           std::initializer_list<std::string_view> fault) noexcept;

// Thrown where a conversion refuses an argument. Whoever catches it knows the function's name.
struct BadArgument : std::exception {
  BadArgument(const char* name, std::string what_is_wrong, int64_t list_item = -1,
              int32_t error_kind = CAPI_ERROR_INVALID_ARGUMENT)
      : argument(name), fault(std::move(what_is_wrong)), item(list_item), kind(error_kind) {}
  [[nodiscard]] const char* what() const noexcept override { return fault.c_str(); }

  const char* argument;
  std::string fault;
  int64_t item;
  int32_t kind;
};

}  // namespace capi
