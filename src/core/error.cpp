#include "core/error.h"

#include <array>
#include <memory>

#include "core/exported.h"

namespace capi {

capi_error* out_of_memory_error() noexcept {
  // Never destroyed, so that it can be read during exit. The text is short enough to need no heap.
  alignas(capi_error) static std::array<std::byte, sizeof(capi_error)> place;
  static auto* const error = new (place.data()) capi_error{CAPI_ERROR_OUT_OF_MEMORY, "out of memory", {}, {}, {}};
  return error;
}

capi_error* make_error(int32_t kind, std::initializer_list<std::string_view> pieces) noexcept {
  try {
    auto error = std::make_unique<capi_error>();
    error->kind = kind;
    for (const std::string_view piece : pieces) error->message += piece;
    return error.release();
  } catch (const std::exception&) {
    return out_of_memory_error();
  }
}

capi_error* argument_error(int32_t kind, const char* function, const char* argument, int64_t item,
                           std::initializer_list<std::string_view> fault) noexcept {
  try {
    std::string text = item < 0 ? " " : ", item " + std::to_string(item) + ", ";
    for (const std::string_view piece : fault) text += piece;
    return make_error(kind, {function, ": argument '", argument, "'", text});
  } catch (const std::exception&) {
    return out_of_memory_error();
  }
}

}  // namespace capi

capi_error* capi_error_new(int32_t kind, const char* message) {
  const bool known = kind >= CAPI_ERROR_INVALID_ARGUMENT && kind <= CAPI_ERROR_DISTRIBUTED;
  return capi::make_error(known ? kind : CAPI_ERROR_CALLBACK, {message != nullptr ? message : ""});
}

int32_t capi_error_kind(capi_error* error) { return error != nullptr ? error->kind : 0; }

const char* capi_error_message(capi_error* error) { return error != nullptr ? error->message.c_str() : ""; }

const char* capi_error_backtrace(capi_error* error) {
  if (error == nullptr || !error->make_backtrace) return "";
  try {
    std::call_once(error->backtrace_made, [&] { error->backtrace = error->make_backtrace(); });
    return error->backtrace.c_str();
  } catch (const std::exception&) {
    return "";
  }
}

void capi_error_release(capi_error* error) {
  if (error != capi::out_of_memory_error()) delete error;
}
