#include "core/exceptions.h"

#include <c10/util/Exception.h>
#include <cxxabi.h>

#include <atomic>
#include <ios>
#include <memory>
#include <new>
#include <stdexcept>

#include "core/error.h"
#include "core/exported.h"
#include "process/out_of_memory.h"

namespace capi {
namespace {

// LibTorch may copy an exception, and keep it after it has been caught, so the error is held in common.
class HostError : public std::exception {
 public:
  using Owner = std::unique_ptr<capi_error, void (*)(capi_error*)>;

  explicit HostError(Owner error) : held_(std::make_shared<Held>(std::move(error))) {}
  [[nodiscard]] const char* what() const noexcept override { return held_->message.c_str(); }

  // The host's own error the first time, so that it can tell which it was; after that, a copy.
  [[nodiscard]] capi_error* take() const noexcept {
    return held_->taken.exchange(true) ? make_error(held_->kind, {held_->message}) : held_->error.release();
  }

 private:
  struct Held {
    explicit Held(Owner owner) : error(std::move(owner)), kind(error->kind), message(error->message) {}

    Owner error;
    int32_t kind;
    std::string message;
    std::atomic<bool> taken{false};
  };

  std::shared_ptr<Held> held_;
};

template <class Kind>
bool is(const std::exception& failure) {
  return dynamic_cast<const Kind*>(&failure) != nullptr;
}

int32_t kind_of(const std::exception& failure) {
  if (is_out_of_memory(failure)) return CAPI_ERROR_OUT_OF_MEMORY;
  if (is<c10::IndexError>(failure) || is<std::out_of_range>(failure)) return CAPI_ERROR_INDEX;
  if (is<c10::ValueError>(failure) || is<std::invalid_argument>(failure)) return CAPI_ERROR_VALUE;
  if (is<c10::TypeError>(failure)) return CAPI_ERROR_TYPE;
  if (is<c10::NotImplementedError>(failure)) return CAPI_ERROR_NOT_IMPLEMENTED;
  if (is<c10::LinAlgError>(failure)) return CAPI_ERROR_LINALG;
  if (is<std::ios_base::failure>(failure)) return CAPI_ERROR_IO;
  return CAPI_ERROR_RUNTIME;
}

// Some of LibTorch's messages quote another error whole, with its stack.
std::string_view without_stack(std::string_view message) {
  return message.substr(0, message.find("\nException raised from "));
}

capi_error* from_libtorch(const c10::Error& failure) noexcept {
  // Not the virtual one, which a subclass overrides to put the stack back.
  const std::string_view message = without_stack(failure.c10::Error::what_without_backtrace());
  capi_error* error = make_error(kind_of(failure), {message});
  if (error == out_of_memory_error() || !failure.backtrace()) return error;
  try {
    error->make_backtrace = [stack = failure.backtrace()] { return stack->get(); };
  } catch (const std::bad_alloc&) {
    return error;  // still of use without its stack
  }
  return error;
}

}  // namespace

capi_error* current_exception_as_error(const char* function) {
  try {
    throw;
  } catch (const BadArgument& bad) {
    return argument_error(bad.kind, function, bad.argument, bad.item, {bad.fault});
  } catch (const HostError& failure) {
    return failure.take();
  } catch (const c10::Error& failure) {
    return from_libtorch(failure);
  } catch (const std::bad_alloc&) {
    return make_error(CAPI_ERROR_OUT_OF_MEMORY, {function, ": out of memory"});
  } catch (const std::exception& failure) {
    // The kind first: a TorchScript compiler error writes its message anew at each call of what().
    const int32_t kind = kind_of(failure);
    return make_error(kind, {without_stack(failure.what())});
  } catch (const abi::__forced_unwind&) {
    throw;
  } catch (...) {
    return make_error(CAPI_ERROR_RUNTIME, {function, ": LibTorch threw something that is no std::exception"});
  }
}

void throw_host_error(capi_error* error) { throw HostError({error, capi_error_release}); }

}  // namespace capi
