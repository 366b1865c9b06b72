// A linear layer or a 2-D convolution in float32, with constant weights and all that has been fused into it.
#pragma once

#include "runtime/program/graph.h"
#include "runtime/program/kernels/kernels.h"

namespace capi::runtime::program {

// Its node's operands. It gives activation(layer(input).reshape(shape) + residual), where the last two may be None.
enum LayerOperand : uint8_t { kInput, kShape, kResidual, kLayerOperands };

struct Geometry {
  int64_t inputs = 0;  // features or channels
  int64_t outputs = 0;
  std::optional<kernels::Window> window{};  // of a convolution
  int64_t groups = 1;

  // Throws if the input does not fit.
  [[nodiscard]] at::DimVector result_sizes(at::IntArrayRef input) const;
};

struct Layer {
  Geometry geometry;
  at::Tensor weight;  // as torch.nn has it
  at::Tensor bias;    // zeros if there is none
  kernels::Finish finish{};
  bool channels_last = false;
};

// What a way to compute a layer gets.
struct LayerCall {
  const at::Tensor& input;
  at::IntArrayRef sizes;       // of the result
  const at::Tensor& residual;  // undefined, or of those sizes
  kernels::Finish finish;
  const at::Tensor& buffer;  // or undefined
};

using Compute = std::function<at::Tensor(const LayerCall& call)>;

Kernel layer_kernel(const Layer& layer, Compute compute);

// With LibTorch's ordinary operators, on any device.
Compute by_aten(const Layer& layer);

// Adds the call's residual to a result that nothing else has, and applies its activation.
at::Tensor finished(at::Tensor result, const LayerCall& call);

// Makes the node compute that layer, by_aten.
void set_layer(Node& node, Layer layer);

}  // namespace capi::runtime::program
