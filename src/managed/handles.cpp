#include "managed/handles.h"

#include <algorithm>

#include "core/error.h"
#include "core/exported.h"
#include "core/per_thread.h"
#include "handle_kinds.h"

namespace capi {
namespace {

using Caches = PerThread<HandleTable::Cache>;

static_assert(kHandleKinds.size() <= HandleTable::kKinds);

// It has no constructor to wait for and no destructor, so it works before main and during exit.
constinit HandleTable table(capi_u_release);

HandleTable::Handle bits_of(const void* handle) { return reinterpret_cast<uintptr_t>(handle); }

capi_error* fault_error(HandleTable::Fault fault, const Place& place) noexcept {
  const char* text = "is not a managed handle";
  if (fault == HandleTable::Fault::Stale) text = "is a handle that has been released";
  if (fault == HandleTable::Fault::TooManyPins) text = "is in use by too many calls at once";
  return argument_error(CAPI_ERROR_INVALID_HANDLE, place.function, place.argument, place.item, {text});
}

}  // namespace

void* adopt_handle(void* object, uint8_t kind, const char* maker) noexcept {
  HandleTable::Cache* cache = Caches::mine();
  const HandleTable::Handle handle = cache != nullptr ? table.insert(*cache, object, kind, maker) : 0;
  return reinterpret_cast<void*>(handle);  // NOLINT(performance-no-int-to-ptr): it is never dereferenced
}

void* pin_handle(const void* handle, uint8_t kind, const Place& place, capi_error*& error) noexcept {
  const HandleTable::Pinned pinned = table.pin(bits_of(handle));
  if (pinned.slot == nullptr) {
    error = fault_error(pinned.fault, place);
    return nullptr;
  }
  if (pinned.kind == kind) return pinned.slot->object;
  unpin_handle(handle);
  error = argument_error(CAPI_ERROR_INVALID_HANDLE, place.function, place.argument, place.item,
                         {"is a handle of the kind ", kHandleKinds[pinned.kind], ", not ", kHandleKinds[kind]});
  return nullptr;
}

void unpin_handle(const void* handle) noexcept { table.unpin(Caches::mine(), bits_of(handle)); }

}  // namespace capi

using namespace capi;

void capi_m_release(void* handle) {
  if (handle != nullptr) table.release(Caches::mine(), bits_of(handle));
}

void capi_m_release_array(const void* handles, int64_t count) {
  for (int64_t i = 0; handles != nullptr && i < count; ++i) capi_m_release(static_cast<void* const*>(handles)[i]);
}

capi_error* capi_m_duplicate(void* handle, void** copy) {
  constexpr Place kPlace{"duplicate", "handle"};
  if (handle == nullptr) {
    return argument_error(CAPI_ERROR_INVALID_ARGUMENT, kPlace.function, kPlace.argument, -1, {"is NULL"});
  }
  const HandleTable::Pinned pinned = table.pin(bits_of(handle));
  if (pinned.slot == nullptr) return fault_error(pinned.fault, kPlace);
  void* const object = capi_u_retain(pinned.slot->object);
  unpin_handle(handle);

  void* const made = copy != nullptr ? adopt_handle(object, pinned.kind, kPlace.function) : nullptr;
  if (made != nullptr) {
    *copy = made;
    return nullptr;
  }
  capi_u_release(object);
  return copy != nullptr ? out_of_memory_error() : nullptr;
}

int64_t capi_m_live_handles(void) {
  int64_t live = 0;
  for (size_t kind = 0; kind < kHandleKinds.size(); ++kind) {
    Caches::for_each(
        [&](const auto& cache) { live += cache.made_less_released[kind].load(std::memory_order_relaxed); });
    live -= table.released_without_cache(kind);
  }
  return std::max<int64_t>(live, 0);
}
