#include "unmanaged/guard.h"

#include "core/error.h"
#include "core/exceptions.h"
#include "runtime/refusals.h"

namespace capi {

capi_error* run_guarded(const char* function, void (*run)(const void*), const void* body) {
  try {
    run(body);
    return nullptr;
  } catch (const runtime::InvalidArgument& refusal) {
    return argument_error(CAPI_ERROR_INVALID_ARGUMENT, function, refusal.argument, -1, {refusal.what()});
  } catch (...) {
    return current_exception_as_error(function);
  }
}

capi_error* unavailable_operator(const char* function, const char* target, const char* version) noexcept {
  return make_error(CAPI_ERROR_UNSUPPORTED,
                    {function, ": LibTorch ", version, " has no ", target, " with these arguments and results"});
}

capi_error* missing_argument(const char* function, const char* argument) noexcept {
  return argument_error(CAPI_ERROR_INVALID_ARGUMENT, function, argument, -1, {"cannot be None"});
}

}  // namespace capi
