#include "managed/scopes.h"

#include <algorithm>
#include <bit>
#include <new>
#include <utility>

#include "core/error.h"
#include "core/exported.h"
#include "managed/handles.h"
#include "managed/thread.h"
#include "unmanaged/guard.h"

namespace capi {
namespace {

// No two scopes have the same number, so one cannot be left on a thread that did not enter it.
std::atomic<uint64_t> last_number{0};

// The owner of a handle that its scope is about to release. Another thread's detach comes before that, or fails.
constexpr uint64_t kLeaving = UINT64_MAX;

void release_if_owned(HandleTable::Handle handle, uint64_t scope) noexcept {
  if (handle_table.owner(handle) != scope || handle_table.pin(handle).slot == nullptr) return;
  if (handle_table.change_owner(handle, scope, kLeaving)) capi_m_release(std::bit_cast<void*>(handle));
  unpin_handle(std::bit_cast<void*>(handle));
}

}  // namespace

// A scope has a higher number than those around it.
bool ScopeStack::is_open(uint64_t number) const noexcept {
  return !scopes_.empty() &&
         (innermost() == number || std::ranges::binary_search(scopes_, number, {}, &Scope::number));
}

bool ScopeStack::enter() noexcept {
  try {
    scopes_.push_back({last_number.fetch_add(1, std::memory_order_relaxed) + 1, std::exchange(spare_, {})});
    return true;
  } catch (const std::bad_alloc&) {
    return false;
  }
}

// A long-lived scope whose handles are released by hand must not grow without end, so it is weeded before it grows.
bool ScopeStack::make_room(Scope& scope) noexcept {
  std::vector<HandleTable::Handle>& handles = scope.handles;
  if (handles.size() < handles.capacity()) return true;
  std::erase_if(handles, [&](HandleTable::Handle handle) { return handle_table.owner(handle) != scope.number; });
  try {
    constexpr size_t kFewest = 64;
    handles.reserve(std::max(kFewest, 2 * handles.size()));
  } catch (const std::bad_alloc&) {
    return handles.size() < handles.capacity();
  }
  return true;
}

bool ScopeStack::escape(HandleTable::Handle pinned) noexcept {
  if (scopes_.empty() || handle_table.owner(pinned) != innermost()) return true;
  Scope* const parent = scopes_.size() > 1 ? &scopes_[scopes_.size() - 2] : nullptr;
  if (parent != nullptr && !make_room(*parent)) return false;
  if (parent != nullptr) parent->handles.push_back(pinned);
  handle_table.change_owner(pinned, innermost(), parent != nullptr ? parent->number : 0);
  return true;
}

// The scope is closed first: a release may run a deleter, which may use the library again, and even end the context
// that this stack is part of.
void ScopeStack::leave() noexcept {
  Scope scope = std::move(scopes_.back());
  scopes_.pop_back();
  for (const HandleTable::Handle handle : scope.handles) release_if_owned(handle, scope.number);
  constexpr size_t kMostKept = 4096;
  scope.handles.clear();
  ManagedThread* const thread = this_thread();
  if (thread != nullptr && scope.handles.capacity() <= kMostKept)
    thread->scopes().spare_ = std::move(scope.handles);
}

void ScopeStack::leave_all() noexcept {
  while (!scopes_.empty()) leave();
}

}  // namespace capi

using namespace capi;

capi_error* capi_m_scope_enter(int64_t* scope) {
  ManagedThread* const thread = this_thread();
  if (thread == nullptr || !thread->scopes().enter()) return ran_out_of_memory();
  if (scope != nullptr) *scope = static_cast<int64_t>(thread->scopes().innermost());
  return nullptr;
}

capi_error* capi_m_scope_leave(int64_t scope) {
  ManagedThread* const thread = this_thread();
  const auto number = static_cast<uint64_t>(scope);
  const char* fault = nullptr;
  if (thread == nullptr || !thread->scopes().is_open(number)) {
    fault = "is not open here: it has been left, or was entered on another thread or in another context";
  } else if (number <= thread->scopes().fence) {
    fault = "was entered outside this callback";
  } else if (thread->scopes().innermost() != number) {
    fault = "has a scope open within it, which must be left first";
  } else {
    thread->scopes().leave();
    return nullptr;
  }
  return argument_error(CAPI_ERROR_INVALID_ARGUMENT, "scope_leave", "scope", -1, {fault});
}

capi_error* capi_m_scope_escape(void* handle) {
  if (handle == nullptr) return nullptr;
  const PinnedHandle pinned(handle, {"scope_escape", "handle"});
  if (pinned.error != nullptr) return pinned.error;
  ManagedThread* const thread = this_thread();
  return thread == nullptr || thread->scopes().escape(bits_of(handle)) ? nullptr : ran_out_of_memory();
}

capi_error* capi_m_scope_detach(void* handle) {
  if (handle == nullptr) return nullptr;
  const PinnedHandle pinned(handle, {"scope_detach", "handle"});
  if (pinned.error != nullptr) return pinned.error;
  for (;;) {
    const uint64_t owner = handle_table.owner(bits_of(handle));
    if (owner == kLeaving || handle_table.live_handle_at(static_cast<uint32_t>(bits_of(handle))) == 0) break;
    if (handle_table.change_owner(bits_of(handle), owner, 0)) return nullptr;
  }
  return argument_error(CAPI_ERROR_INVALID_HANDLE, "scope_detach", "handle", -1,
                        {"is a handle that has been released"});
}
