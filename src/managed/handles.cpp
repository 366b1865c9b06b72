#include "managed/handles.h"

#include "core/error.h"
#include "core/exported.h"
#include "handle_kinds.h"
#include "unmanaged/guard.h"

namespace capi {

static_assert(kHandleKinds.size() <= HandleTable::kKinds);

constinit HandleTable handle_table(capi_u_release);

namespace {

capi_error* fault_error(HandleTable::Fault fault, const Place& place) noexcept {
  const char* text = "is not a managed handle";
  if (fault == HandleTable::Fault::Stale) text = "is a handle that has been released";
  if (fault == HandleTable::Fault::TooManyPins) text = "is in use by too many calls at once";
  return argument_error(CAPI_ERROR_INVALID_HANDLE, place.function, place.argument, place.item, {text});
}

}  // namespace

capi_error* refuse_handle(const void* handle, HandleTable::Pinned pinned, uint8_t kind, Place place) noexcept {
  if (pinned.slot == nullptr) return fault_error(pinned.fault, place);
  unpin_handle(handle);
  return argument_error(CAPI_ERROR_INVALID_HANDLE, place.function, place.argument, place.item,
                        {"is a handle of the kind ", kHandleKinds[pinned.kind], ", not ", kHandleKinds[kind]});
}

PinnedHandle::PinnedHandle(const void* handle, const Place& place) noexcept
    : target(handle_table.pin(bits_of(handle))), handle_(handle) {
  if (handle == nullptr) {
    error = argument_error(CAPI_ERROR_INVALID_ARGUMENT, place.function, place.argument, -1, {"is NULL"});
  } else if (target.slot == nullptr) {
    error = fault_error(target.fault, place);
  }
}

PinnedHandle::~PinnedHandle() {
  if (target.slot != nullptr) unpin_handle(handle_);
}

}  // namespace capi

using namespace capi;

void capi_m_release(void* handle) {
  if (handle != nullptr) handle_table.release(this_cache(), bits_of(handle));
}

void capi_m_release_array(const void* handles, int64_t count) {
  for (int64_t i = 0; handles != nullptr && i < count; ++i) capi_m_release(static_cast<void* const*>(handles)[i]);
}

capi_error* capi_m_duplicate(void* handle, void** copy) {
  const PinnedHandle pinned(handle, {"duplicate", "handle"});
  if (pinned.error != nullptr || copy == nullptr) return pinned.error;
  void* const object = capi_u_retain(pinned.target.slot->object);
  if (void* const made = adopt_handle(object, pinned.target.kind, "duplicate")) {
    *copy = made;
    return nullptr;
  }
  capi_u_release(object);
  return ran_out_of_memory();
}
