// The boundary: no exception passes it.
#pragma once

#include "core/exceptions.h"
#include "process/thread_count.h"
#include "process/visit.h"
#include "runtime/base/bound_modes.h"
#include "runtime/base/warning_handler.h"

namespace capi {

// In a handler: the error for what was thrown.
[[gnu::cold]] capi_error* failure_as_error(const char* function);

// Brings the thread up to date, for one call. Nearly always there is nothing to do.
class CallSetup {
 public:
  CallSetup() = default;
  CallSetup(const CallSetup&) = delete;
  CallSetup& operator=(const CallSetup&) = delete;
  [[gnu::always_inline]] ~CallSetup() {
    if (hosts_handler_ != nullptr) c10::WarningUtils::set_warning_handler(hosts_handler_);
  }

  [[gnu::always_inline]] static bool is_needed() noexcept {
    return current_obstacle.load(std::memory_order_relaxed) != nullptr || !is_prepared_to_throw ||
           has_old_thread_count() || runtime::chosen_warning_handler.load(std::memory_order_relaxed) != nullptr ||
           runtime::bound_modes_need_tidying.load(std::memory_order_relaxed);
  }

  // An error if no call can be made.
  capi_error* run(const char* function);

 private:
  c10::WarningHandler* hosts_handler_ = nullptr;
};

// Runs `body`, and gives the error for whatever it throws. It is inline, since a level of calls costs 1% of a small
// operator.
template <class Body>
[[gnu::always_inline]] inline capi_error* guard(const char* function, const Body& body) {
  const Visit visit;
  try {
    CallSetup setup;
    if (CallSetup::is_needed()) [[unlikely]] {
      if (capi_error* const refusal = setup.run(function)) return refusal;
    }
    body();
    return nullptr;
  } catch (...) {
    return failure_as_error(function);
  }
}

}  // namespace capi
