// The boundary of the THC library: no exception passes it, and a failure is reported once none is in flight.
#pragma once

#include <c10/util/FunctionRef.h>

#include <type_traits>

#include "thc/arguments.h"
#include "thc/failure.h"

namespace capi::thc {

struct Call {
  enum class Needs : uint8_t { NoState, AnyState, StartedState };

  const char* function;
  const char* argument_names;
  Needs needs;
  THCState* state;
  Kind kind;  // of the tensors that the function is named for

  // Where those tensors are made.
  [[nodiscard]] at::Device device() const;
};

// False, with `failure` filled in, if the body threw or could not be run.
bool run_guarded(const Call& call, c10::function_ref<void()> body, Failure& failure);

// On failure the result is a value-initialized one. There is one copy of this for each signature.
template <class Result, class... Parameters>
[[gnu::noinline]] Result invoke(const Call& call, Result (*function)(const Call&, Parameters...),
                                std::remove_cvref_t<Parameters>... arguments) {
  std::conditional_t<std::is_void_v<Result>, bool, Result> result{};
  static_assert(std::is_trivially_destructible_v<decltype(result)> &&
                (std::is_trivially_destructible_v<decltype(arguments)> && ...));
  [[maybe_unused]] int position = 0;
  (arguments.bind(call.argument_names, ++position), ...);
  const auto body = [&] {
    if constexpr (std::is_void_v<Result>) {
      function(call, arguments...);
    } else {
      result = function(call, arguments...);
    }
  };
  Failure failure;
  if (!run_guarded(call, body, failure)) report(call.state, failure);
  return static_cast<Result>(result);
}

}  // namespace capi::thc

// The body of an exported function: its implementation, then its arguments after the state, in their order.
#define CAPI_THC_INVOKE(needs, the_state, Tensor, function, ...)                       \
  capi::thc::invoke({__func__, #__VA_ARGS__, capi::thc::Call::Needs::needs, the_state, \
                     capi::thc::kind_of(static_cast<const Tensor*>(nullptr))},         \
                    function __VA_OPT__(, ) __VA_ARGS__)

// For a function of THCudaTensor or of the state; of the generic device tensor; and of the generic host tensor.
#define CALL(...) CAPI_THC_INVOKE(StartedState, state, THCudaTensor, __VA_ARGS__)
#define GENERIC_CALL(...) CAPI_THC_INVOKE(StartedState, state, THCTensor, __VA_ARGS__)
#define HOST_CALL(...) CAPI_THC_INVOKE(NoState, nullptr, THTensor, __VA_ARGS__)
