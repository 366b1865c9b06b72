// The ways to compute a node. Each gives an empty function for what it cannot do, and otherwise packs the weights.
#pragma once

#include "runtime/program/layers/layer.h"

namespace capi::runtime::program {

Compute by_onednn(const Layer& layer, at::IntArrayRef example_sizes);
Compute by_mkl(const Layer& layer, at::IntArrayRef example_sizes);

// These need own_kernels.
Compute by_product(const Layer& layer);
Compute by_winograd(const Layer& layer, int side);
Compute by_depthwise(const Layer& layer);

// For LibTorch's operators, given a node's arguments and result for the example.
Kernel own_attention(const Node& node, const Stack& arguments, const at::Tensor& result);
Kernel own_layer_norm(const Node& node, const Stack& arguments, const at::Tensor& result);
Kernel own_max_pool(const Node& node, const Stack& arguments, const at::Tensor& result);

// Runs `fill` with the call's result, whose rows hold the features or channels.
at::Tensor filled(const LayerCall& call, const at::Tensor& bias, at::MemoryFormat format,
                  c10::function_ref<void(const kernels::Output&)> fill);

}  // namespace capi::runtime::program
