#include "unmanaged/guard.h"

#include "core/error.h"
#include "core/exceptions.h"
#include "process/thread_count.h"
#include "process/visit.h"
#include "runtime/base/refusals.h"
#include "runtime/base/warning_handler.h"
#include "runtime/memory/cpu_allocator.h"
#include "unmanaged/boundary.h"

namespace capi {

capi_error* failure_as_error(const char* function) {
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

capi_error* CallSetup::run(const char* function) {
  if (const char* obstacle = Visit::obstacle())
    return make_error(CAPI_ERROR_UNSUPPORTED, {function, ": ", obstacle});
  prepare_to_throw();
  apply_thread_count();
  if (runtime::bound_modes_need_tidying) runtime::tidy_bound_modes();
  // Only for the call, since the thread is the host's and may run LibTorch for others too.
  if (c10::WarningHandler* handler = runtime::chosen_warning_handler.load(std::memory_order_acquire)) {
    hosts_handler_ = c10::WarningUtils::get_warning_handler();
    c10::WarningUtils::set_warning_handler(handler);
  }
  return nullptr;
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
