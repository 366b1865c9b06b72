#pragma once

#include <ATen/core/ivalue.h>

#include "runtime/base/graph_keeper.h"

namespace capi::runtime {

class Value : public c10::intrusive_ptr_target {
  GraphKeeper graphs_;  // first, so that it is destroyed last

 public:
  explicit Value(c10::IValue contents, int levels = 0) : boxed(std::move(contents)), depth(levels) {}
  ~Value() override { graphs_.keep(boxed); }

  const c10::IValue boxed;
  const int depth;  // of the containers that the host has put around each other, which LibTorch frees by recursion
};

// For messages, such as "a tuple".
std::string kind_in_words(const c10::IValue& value);

}  // namespace capi::runtime
