// The library's one table of managed handles.
#pragma once

#include <bit>

#include "capi/types.h"
#include "managed/table.h"
#include "managed/thread.h"

namespace capi {

// It has no constructor to wait for and no destructor, so it works before main and during exit.
extern constinit HandleTable handle_table;

inline HandleTable::Handle bits_of(const void* handle) noexcept { return reinterpret_cast<uintptr_t>(handle); }

inline HandleTable::Cache* this_cache() noexcept {
  ManagedThread* const thread = this_thread();
  return thread != nullptr ? &thread->cache : nullptr;
}

// Where a handle was passed, for messages.
struct Place {
  const char* function;
  const char* argument;
  int64_t item = -1;
};

// A new handle, in this thread's innermost scope, that takes over the unmanaged one; nullptr, with that left to
// the caller, if there is no memory.
[[gnu::always_inline]] inline void* adopt_handle(void* object, uint8_t kind, const char* maker) noexcept {
  ManagedThread* const thread = this_thread();
  if (thread == nullptr) return nullptr;
  ScopeStack& scopes = thread->scopes();
  if (!scopes.make_room()) return nullptr;
  const HandleTable::Handle handle = handle_table.insert(thread->cache, object, kind, maker, scopes.innermost());
  if (handle != 0) scopes.add(handle);
  return std::bit_cast<void*>(handle);
}

// The error for a handle that has a fault, or else is not of that kind and is then unpinned.
[[gnu::cold]] capi_error* refuse_handle(const void* handle, HandleTable::Pinned pinned, uint8_t kind,
                                        Place place) noexcept;

// Keeps the object alive until unpin_handle, and gives it; or sets `error` and gives nullptr.
[[gnu::always_inline]] inline void* pin_handle(const void* handle, uint8_t kind, Place place,
                                               capi_error*& error) noexcept {
  const HandleTable::Pinned pinned = handle_table.pin(bits_of(handle));
  if (pinned.slot != nullptr && pinned.kind == kind) return pinned.slot->object;
  error = refuse_handle(handle, pinned, kind, place);
  return nullptr;
}

inline void unpin_handle(const void* handle) noexcept { handle_table.unpin(this_cache(), bits_of(handle)); }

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
