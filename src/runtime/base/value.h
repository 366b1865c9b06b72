#pragma once

#include <ATen/core/ivalue.h>

namespace capi::runtime {

class Value : public c10::intrusive_ptr_target {
 public:
  explicit Value(c10::IValue contents, int levels = 0) : boxed(std::move(contents)), depth(levels) {}

  const c10::IValue boxed;
  const int depth;  // of the containers that the host has put around each other, which LibTorch frees by recursion
};

// For messages, such as "a tuple".
std::string kind_in_words(const c10::IValue& value);

// With copies of its lists and dicts, which a module may hold as attributes and change later.
c10::IValue unshared(const c10::IValue& value, int depth = 0);

}  // namespace capi::runtime
