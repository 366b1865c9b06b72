#include "unmanaged/guard.h"

#include <optional>

#include "core/error.h"
#include "core/exceptions.h"
#include "core/process.h"
#include "core/thread_count.h"
#include "runtime/block_cache.h"
#include "runtime/cpu_allocator.h"
#include "runtime/refusals.h"
#include "runtime/warning_handler.h"

namespace capi {

capi_error* run_guarded(const char* function, void (*run)(const void*), const void* body) {
  const Visit visit;
  if (const char* obstacle = Visit::obstacle())
    return make_error(CAPI_ERROR_UNSUPPORTED, {function, ": ", obstacle});
  prepare_to_throw();
  try {
    apply_thread_count();
    // Only for the call, since the thread is the host's and may run LibTorch for others too.
    std::optional<c10::WarningUtils::WarningHandlerGuard> warnings;
    if (c10::WarningHandler* handler = runtime::chosen_warning_handler()) warnings.emplace(handler);
    run(body);
    return nullptr;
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
    // It may not have been a tensor that found no room, and a second try should have what the cache holds.
    if (error->kind == CAPI_ERROR_OUT_OF_MEMORY) runtime::block_cache().trim();
    return error;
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
