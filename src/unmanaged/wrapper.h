// All that a generated unmanaged wrapper uses.
#pragma once

#include <tuple>
#include <utility>

#include "checks/preconditions.h"
#include "core/arguments.h"
#include "core/dimnames.h"
#include "core/options.h"
#include "core/results.h"
#include "runtime/autograd/backward_pass.h"
#include "unmanaged/boundary.h"
#include "unmanaged/guard.h"
#include "unmanaged/handles.h"

// Exports `name` as a second symbol for capi_u_<name>. The label keeps it out of C++, where mode_t is a type.
#define CAPI_BARE_ALIAS(name)              \
  extern "C" [[gnu::visibility("default"), \
               gnu::alias("capi_u_" #name)]] decltype(capi_u_##name) capi_bare_##name __asm__(#name)

namespace capi {

// An argument as a precondition takes it.
template <class Value>
[[gnu::noinline]] c10::IValue boxed(const Value& value) {
  return c10::IValue(value);
}

inline c10::IValue boxed(const BorrowedOptional& tensor) { return boxed<std::optional<at::Tensor>>(tensor); }
inline c10::IValue boxed(const Options& options) { return boxed(options.dtype); }

template <class Value, class Out>
[[gnu::noinline]] void store(Value&& value, Out out) {
  stage(std::forward<Value>(value), out).commit();
}

// Several results are all staged before any is written.
template <class... Values, class... Outs>
  requires(sizeof...(Outs) > 1)
[[gnu::noinline]] void store(std::tuple<Values...>&& values, Outs... outs) {
  const auto commit_all = [](auto&&... staged) { (staged.commit(), ...); };
  std::apply([&](auto&&... value) { commit_all(stage(std::forward<decltype(value)>(value), outs)...); },
             std::move(values));
}

}  // namespace capi
