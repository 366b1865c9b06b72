#include "thc/failure.h"

#include <pthread.h>

#include <cstdio>
#include <mutex>

#include "thc/state.h"

namespace capi::thc {
namespace {

std::mutex defaults_mutex;

[[gnu::constructor]] void watch_forks() {
  constexpr auto unlock = [] { defaults_mutex.unlock(); };
  pthread_atfork([] { defaults_mutex.lock(); }, unlock, unlock);
}

template <class Function>
struct Handler {
  Function function;
  void* data;

  static inline Handler by_default{};
  static inline thread_local Handler on_this_thread{};

  static void set_default(Function function, void* data) {
    const std::scoped_lock lock(defaults_mutex);
    by_default = {function, data};
  }

  static Handler current() {
    if (on_this_thread.function != nullptr) return on_this_thread;
    const std::scoped_lock lock(defaults_mutex);
    return by_default;
  }
};

using ErrorHandler = Handler<THErrorHandlerFunction>;
using ArgumentHandler = Handler<THArgErrorHandlerFunction>;

}  // namespace

void report(THCState* state, const Failure& failure) {
  const char* const message = failure.message.data();
  if (const auto handler = ArgumentHandler::current(); handler.function != nullptr && failure.argument > 0) {
    return handler.function(failure.argument, message, handler.data);
  }
  if (const auto handler = ErrorHandler::current(); handler.function != nullptr) {
    return handler.function(message, handler.data);
  }
  std::fprintf(stderr, "%s\n", message);
  if (state != nullptr) state->keep_failure(failure.message);
}

}  // namespace capi::thc

using namespace capi::thc;

void THSetErrorHandler(THErrorHandlerFunction new_handler, void* data) {
  ErrorHandler::on_this_thread = {new_handler, data};
}

void THSetDefaultErrorHandler(THErrorHandlerFunction new_handler, void* data) {
  ErrorHandler::set_default(new_handler, data);
}

void THSetArgErrorHandler(THArgErrorHandlerFunction new_handler, void* data) {
  ArgumentHandler::on_this_thread = {new_handler, data};
}

void THSetDefaultArgErrorHandler(THArgErrorHandlerFunction new_handler, void* data) {
  ArgumentHandler::set_default(new_handler, data);
}
