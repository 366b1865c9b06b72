#include "runtime/program/layers/layer.h"

#include <ATen/InferSize.h>
#include <ATen/ops/conv2d.h>
#include <ATen/ops/gelu.h>
#include <ATen/ops/hardswish.h>
#include <ATen/ops/linear.h>
#include <ATen/ops/silu.h>

namespace capi::runtime::program {
namespace {

at::Tensor activated(at::Tensor x, kernels::Finish finish) {
  using enum kernels::Activation;
  switch (finish.activation) {
    case None: break;
    case Clamp: return x.clamp_(finish.least, finish.most);
    case Gelu: return at::gelu_(x);
    case GeluTanh: return at::gelu_(x, "tanh");
    case Tanh: return x.tanh_();
    case Sigmoid: return x.sigmoid_();
    case Silu: return at::silu_(x);
    case HardSwish: return at::hardswish_(x);
  }
  return x;
}

at::Tensor with_sizes(const at::Tensor& tensor, at::IntArrayRef sizes) {
  return !tensor.defined() || tensor.sizes() == sizes ? tensor : tensor.reshape(sizes);
}

}  // namespace

at::DimVector Geometry::result_sizes(at::IntArrayRef input) const {
  TORCH_CHECK(window ? input.size() == 4 && input[1] == inputs : !input.empty() && input.back() == inputs,
              "A layer of the program takes ", inputs, " features, but gets the sizes ", input);
  at::DimVector sizes(input);
  sizes[window ? 1 : sizes.size() - 1] = outputs;
  for (int axis = 0; window && axis < 2; ++axis) {
    const int64_t room =
        input[2 + axis] + (2 * window->padding[axis]) - (window->dilation[axis] * (window->size[axis] - 1)) - 1;
    TORCH_CHECK(room >= 0, "An image of the sizes ", input, " is smaller than a window of the program");
    sizes[2 + axis] = (room / window->stride[axis]) + 1;
  }
  return sizes;
}

Kernel layer_kernel(const Layer& layer, Compute compute) {
  return [geometry = layer.geometry, finish = layer.finish, compute = std::move(compute)](Stack& stack) {
    const at::Tensor none;
    const at::Tensor& input = stack[kInput].toTensor();
    const at::Tensor& residual = stack[kResidual].isNone() ? none : stack[kResidual].toTensor();
    const at::Tensor& buffer = stack.size() > kLayerOperands ? stack.back().toTensor() : none;
    const at::DimVector sizes = geometry.result_sizes(input.sizes());
    const at::DimVector shape = stack[kShape].isNone()
                                    ? sizes
                                    : at::infer_size_dv(stack[kShape].toDimVector(), c10::multiply_integers(sizes));
    if (!residual.defined() || residual.sizes() == at::IntArrayRef(shape)) {
      stack[0] = with_sizes(compute({input, sizes, with_sizes(residual, sizes), finish, buffer}), shape);
    } else {
      stack[0] = activated(with_sizes(compute({input, sizes, none, {}, buffer}), shape).add(residual), finish);
    }
    stack.resize(1);
  };
}

at::Tensor finished(at::Tensor result, const LayerCall& call) {
  if (call.residual.defined()) result.add_(call.residual);
  return activated(std::move(result), call.finish);
}

Compute by_aten(const Layer& layer) {
  return [layer](const LayerCall& call) {
    const std::optional<kernels::Window>& window = layer.geometry.window;
    if (!window) return finished(at::linear(call.input, layer.weight, layer.bias), call);
    const at::Tensor input =
        layer.channels_last ? call.input.contiguous(at::MemoryFormat::ChannelsLast) : call.input;
    return finished(at::conv2d(input, layer.weight, layer.bias, window->stride, window->padding, window->dilation,
                               layer.geometry.groups),
                    call);
  };
}

void set_layer(Node& node, Layer layer) {
  node.target = layer.geometry.window ? "capi::convolution" : "capi::linear";
  node.op.reset();
  node.kernel = layer_kernel(layer, by_aten(layer));
  node.layer = std::make_shared<Layer>(std::move(layer));
}

}  // namespace capi::runtime::program
