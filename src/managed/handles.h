// The library's one table of managed handles.
#pragma once

#include "capi/types.h"
#include "managed/table.h"

namespace capi {

// It has no constructor to wait for and no destructor, so it works before main and during exit.
extern constinit HandleTable handle_table;

inline HandleTable::Handle bits_of(const void* handle) noexcept { return reinterpret_cast<uintptr_t>(handle); }

// Where a handle was passed, for messages.
struct Place {
  const char* function;
  const char* argument;
  int64_t item = -1;
};

// A new handle, in this thread's innermost scope, that takes over the unmanaged one; nullptr, with that left to
// the caller, if there is no memory.
void* adopt_handle(void* object, uint8_t kind, const char* maker) noexcept;

// Keeps the object alive until unpin_handle, and gives it; or sets `error` and gives nullptr.
void* pin_handle(const void* handle, uint8_t kind, const Place& place, capi_error*& error) noexcept;
void unpin_handle(const void* handle) noexcept;

// A handle of any kind, pinned for as long as this lives; or else an error, which the caller takes over.
class PinnedHandle {
 public:
  PinnedHandle(const void* handle, const Place& place) noexcept;
  PinnedHandle(const PinnedHandle&) = delete;
  PinnedHandle& operator=(const PinnedHandle&) = delete;
  ~PinnedHandle();

  HandleTable::Pinned target;
  capi_error* error = nullptr;

 private:
  const void* handle_;
};

}  // namespace capi
