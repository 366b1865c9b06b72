// What the managed layer keeps for each thread, and the contexts that stand in for part of it.
#pragma once

#include <atomic>
#include <cstdint>

#include "capi/types.h"
#include "managed/scopes.h"
#include "managed/table.h"
#include "process/per_thread.h"
#include "unmanaged/thread_modes.h"

struct capi_context {
  capi::ScopeStack scopes;
  capi::ThreadModes modes;        // while it is in use the thread has them, and these are out of date
  std::atomic<uint8_t> state{0};  // whether it is in use, and whether it is released
};

namespace capi {

struct ManagedThread {
  HandleTable::Cache cache;
  capi_context own;
  capi_context* current = &own;

  [[nodiscard]] ScopeStack& scopes() const noexcept { return current->scopes; }

  // Leaves its own scopes, and lets go of any context.
  void on_thread_exit() noexcept;
};

// nullptr if there is no memory for it.
inline ManagedThread* this_thread() noexcept { return PerThread<ManagedThread>::mine(); }

}  // namespace capi
