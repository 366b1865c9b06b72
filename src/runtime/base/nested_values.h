// Walks over containers. One container may occur in another many times, so that a small value can stand for a huge
// one.
#pragma once

#include <ATen/core/ivalue.h>

namespace capi::runtime {

inline constexpr int kMostNesting = 100;

// Throws Unsupported if the value nests too deeply, or if writing out each of its repeats would take too long.
void check_expansion(const c10::IValue& value);

// With copies of its lists and dicts, which a module may hold as attributes and change later. It writes out each
// repeat, so check_expansion must come first.
c10::IValue unshared(const c10::IValue& value);

// The type that all have, or else Any. TorchScript's isinstance goes by the type that a container says it holds.
c10::TypePtr common_type(c10::ArrayRef<c10::IValue> items);
c10::IValue list_of(c10::ArrayRef<c10::IValue> items);

inline bool can_be_key(const c10::IValue& key) {
  return key.isString() || key.isInt() || key.isBool() || key.isDouble() || key.isTensor();
}

}  // namespace capi::runtime
