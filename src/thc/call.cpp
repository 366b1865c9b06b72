#include "thc/call.h"

#include <c10/core/InferenceMode.h>
#include <c10/core/impl/LocalDispatchKeySet.h>

#include <cstdio>
#include <string_view>

#include "core/error.h"
#include "core/exceptions.h"
#include "core/exported.h"
#include "process/thread_count.h"
#include "process/visit.h"
#include "thc/state.h"

namespace capi::thc {
namespace {

// LibTorch's warnings speak of functions that the client did not call.
struct Silence : c10::WarningHandler {
  void process(const c10::Warning& /*warning*/) override {}
};

bool fail(Failure& failure, const Call& call, const char* text, int argument = 0) noexcept {
  failure.argument = argument;
  const bool named = std::string_view(text).starts_with(call.function);
  std::snprintf(failure.message.data(), failure.message.size(), "%s%s%s", named ? "" : call.function,
                named ? "" : ": ", text);
  return false;
}

}  // namespace

at::Device Call::device() const { return kind.host ? at::Device(at::kCPU) : state->device(); }

bool run_guarded(const Call& call, c10::function_ref<void()> body, Failure& failure) {
  const Visit visit;
  if (const char* obstacle = Visit::obstacle()) return fail(failure, call, obstacle);
  if (call.needs != Call::Needs::NoState && call.state == nullptr) return fail(failure, call, "the state is NULL");
  if (call.needs == Call::Needs::StartedState && !call.state->started()) {
    return fail(failure, call, "the state has not been started by THCudaInit");
  }
  prepare_to_throw();
  try {
    apply_thread_count();
    // The thread's modes are for the new interface. THC has none.
    const c10::InferenceMode no_inference(false);
    const c10::impl::ExcludeDispatchKeyGuard no_autocast(c10::autocast_dispatch_keyset);
    Silence silence;
    const c10::WarningUtils::WarningHandlerGuard no_warnings(&silence);
    body();
    return true;
  } catch (const Refusal& refusal) {
    return fail(failure, call, refusal.what(), refusal.position);
  } catch (...) {
    capi_error* const error = current_exception_as_error(call.function);
    fail(failure, call, error->message.c_str());
    capi_error_release(error);
    return false;
  }
}

}  // namespace capi::thc
