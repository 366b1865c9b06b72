// The library's one table of managed handles.
#pragma once

#include "capi/types.h"
#include "managed/table.h"

namespace capi {

// Where a handle was passed, for messages.
struct Place {
  const char* function;
  const char* argument;
  int64_t item = -1;
};

// A new handle that takes over the unmanaged one; nullptr, with that left to the caller, if there is no memory.
void* adopt_handle(void* object, uint8_t kind, const char* maker) noexcept;

// Keeps the object alive until unpin_handle, and gives it; or sets `error` and gives nullptr.
void* pin_handle(const void* handle, uint8_t kind, const Place& place, capi_error*& error) noexcept;
void unpin_handle(const void* handle) noexcept;

}  // namespace capi
