#include "unmanaged/guard.h"

#include "core/error.h"
#include "core/exceptions.h"
#include "process/thread_count.h"
#include "process/visit.h"
#include "runtime/base/refusals.h"
#include "runtime/base/warning_handler.h"
#include "runtime/memory/cpu_allocator.h"

namespace capi {
namespace {

// Apart from run_guarded, so that a call which succeeds saves no registers for it.
[[gnu::cold, gnu::noinline]] capi_error* failure_as_error(const char* function) {
  try {
    throw;
  } catch (const runtime::Unsupported& refusal) {
    return make_error(CAPI_ERROR_UNSUPPORTED, {function, ": ", refusal.what()});
  } catch (const runtime::BadCallback& refusal) {
    return make_error(CAPI_ERROR_CALLBACK, {function, ": ", refusal.what()});
  } catch (const runtime::FileError& refusal) {
    return make_error(CAPI_ERROR_IO, {function, ": ", refusal.what()});
  } catch (const runtime::PeerError& refusal) {
    return make_error(CAPI_ERROR_DISTRIBUTED, {function, ": ", refusal.what()});
  } catch (const runtime::InvalidArgument& refusal) {
    return argument_error(CAPI_ERROR_INVALID_ARGUMENT, function, refusal.argument, -1, {refusal.what()});
  } catch (...) {
    capi_error* const error = current_exception_as_error(function);
    if (error->kind == CAPI_ERROR_OUT_OF_MEMORY) runtime::note_shortage();
    return error;
  }
}

[[gnu::cold, gnu::noinline]] capi_error* refuse_call(const char* function, const char* obstacle) {
  return make_error(CAPI_ERROR_UNSUPPORTED, {function, ": ", obstacle});
}

// Only for the call, since the thread is the host's and may run LibTorch for others too.
[[gnu::noinline]] void run_with_warnings_to(c10::WarningHandler* handler, void (*run)(const void*),
                                            const void* body) {
  const c10::WarningUtils::WarningHandlerGuard warnings(handler);
  run(body);
}

}  // namespace

capi_error* run_guarded(const char* function, void (*run)(const void*), const void* body) {
  const Visit visit;
  if (const char* obstacle = Visit::obstacle()) return refuse_call(function, obstacle);
  prepare_to_throw();
  try {
    apply_thread_count();
    if (c10::WarningHandler* handler = runtime::chosen_warning_handler.load(std::memory_order_acquire)) {
      run_with_warnings_to(handler, run, body);
    } else {
      run(body);
    }
    return nullptr;
  } catch (...) {
    return failure_as_error(function);
  }
}

capi_error* ran_out_of_memory() noexcept {
  runtime::note_shortage();
  return out_of_memory_error();
}

capi_error* unavailable_operator(const char* function, const char* target, const char* version) noexcept {
  return make_error(CAPI_ERROR_UNSUPPORTED,
                    {function, ": LibTorch ", version, " has no ", target, " with these arguments and results"});
}

capi_error* missing_argument(const char* function, const char* argument) noexcept {
  return argument_error(CAPI_ERROR_INVALID_ARGUMENT, function, argument, -1, {"cannot be None"});
}

}  // namespace capi
