// An optimizer's state in the layout of torch::optim, the optimizers of LibTorch's C++ API.
#pragma once

#include <ATen/core/Dict.h>
#include <ATen/core/jit_type.h>

#include "runtime/optim/optimizer.h"

namespace capi::runtime {

// By name. A field that is itself a dict stands for a nested archive.
using Fields = c10::impl::GenericDict;

inline Fields no_fields() { return Fields(c10::StringType::get(), c10::AnyType::get()); }

Fields cpp_state(Optimizer& self);

// Throws InvalidArgument, and then changes nothing.
void set_cpp_state(Optimizer& self, const Fields& saved);

}  // namespace capi::runtime
