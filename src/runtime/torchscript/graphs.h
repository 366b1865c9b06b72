#pragma once

#include <torch/csrc/jit/api/module.h>

#include "runtime/base/types.h"

namespace capi::runtime {

// With a module, the graph's first input is `self`, through which it reads the module's tensors.
std::shared_ptr<torch::jit::Graph> traced_graph(const TensorFunction& function, at::TensorList inputs,
                                                torch::jit::Module* module);

}  // namespace capi::runtime
