#include "managed/thread.h"

#include <new>
#include <utility>

#include "core/error.h"
#include "core/exported.h"
#include "unmanaged/guard.h"

namespace capi {
namespace {

constexpr uint8_t kInUse = 1;
constexpr uint8_t kReleased = 2;

void destroy_context(capi_context* context) noexcept {
  context->scopes.leave_all();
  delete context;
}

// Gives the context as the host knows it: NULL for the thread's own, and for one that this was the end of.
capi_context* let_go(ManagedThread& thread, capi_context* context) noexcept {
  if (context == &thread.own) return nullptr;
  if ((context->state.fetch_and(kReleased) & kReleased) == 0) return context;
  destroy_context(context);
  return nullptr;
}

}  // namespace

void ManagedThread::on_thread_exit() noexcept {
  if (current != &own) {
    current->modes = ThreadModes::take_at_exit();
    own.modes = {};
  }
  let_go(*this, std::exchange(current, &own));
  own.scopes.leave_all();
}

}  // namespace capi

using namespace capi;

capi_error* capi_context_new(capi_context** context) {
  if (context == nullptr) return nullptr;
  auto* const made = new (std::nothrow) capi_context;
  if (made == nullptr) return ran_out_of_memory();
  *context = made;
  return nullptr;
}

capi_error* capi_context_switch(capi_context* next, capi_context** previous) {
  ManagedThread* const thread = this_thread();
  if (thread == nullptr) return ran_out_of_memory();
  capi_context* const target = next != nullptr ? next : &thread->own;
  capi_context* before = next;
  if (target != thread->current) {
    if (ContextPin::exists()) {
      return argument_error(CAPI_ERROR_UNSUPPORTED, "context_switch", "next", -1,
                            {"cannot be switched to inside the function of a transform or a checkpoint"});
    }
    if (next != nullptr && (next->state.fetch_or(kInUse) & kInUse) != 0) {
      return argument_error(CAPI_ERROR_INVALID_ARGUMENT, "context_switch", "next", -1,
                            {"is in use on another thread"});
    }
    thread->current->modes = ThreadModes::take();
    target->modes.install();
    before = let_go(*thread, std::exchange(thread->current, target));
  }
  if (previous != nullptr) *previous = before;
  return nullptr;
}

void capi_context_release(capi_context* context) {
  if (context != nullptr && context->state.fetch_or(kReleased) == 0) destroy_context(context);
}
