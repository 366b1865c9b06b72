// The kernels of oneDNN and MKL that take weights packed ahead. LibTorch registers them for its own compiler.
#include "runtime/program/layers/ways.h"

namespace capi::runtime::program {
namespace {

at::Tensor called(const c10::OperatorHandle& op, Stack stack) {
  op.callBoxed(stack);
  return stack.at(0).toTensor();
}

}  // namespace

Compute by_onednn(const Layer& layer, at::IntArrayRef example_sizes) {
  const std::optional<c10::OperatorHandle> pack = find_operator("mkldnn::_reorder_convolution_weight");
  const std::optional<c10::OperatorHandle> alone = find_operator("mkldnn::_convolution_pointwise");
  const std::optional<c10::OperatorHandle> with_sum = find_operator("mkldnn::_convolution_pointwise.binary");
  if (!layer.channels_last || !layer.geometry.window || !pack || !alone || !with_sum) return {};
  const kernels::Window& window = *layer.geometry.window;
  const Stack settings = {at::IntArrayRef(window.padding), at::IntArrayRef(window.stride),
                          at::IntArrayRef(window.dilation), layer.geometry.groups};
  const at::Tensor packed =
      called(*pack, {layer.weight, settings[0], settings[1], settings[2], settings[3], example_sizes});
  return [=, alone = *alone, with_sum = *with_sum, bias = layer.bias](const LayerCall& call) {
    constexpr auto kFormat = at::MemoryFormat::ChannelsLast;
    if (call.input.numel() == 0) return call.input.new_zeros(call.sizes).add_(bias.view({-1, 1, 1}));
    // Its own activations turn NaN into a number.
    const bool adds = call.residual.defined();
    Stack stack = {call.input.contiguous(kFormat), packed, bias};
    if (adds) stack.insert(stack.begin() + 1, call.residual.contiguous(kFormat));
    stack.insert(stack.end(), settings.begin(), settings.end());
    if (adds) stack.insert(stack.end(), {"add", {}});
    stack.insert(stack.end(), {adds ? c10::IValue() : "none", c10::List<std::optional<at::Scalar>>(), {}});
    return finished(called(adds ? with_sum : alone, std::move(stack)),
                    {call.input, call.sizes, {}, call.finish, {}});
  };
}

// The packed weight serves only the example's number of rows, so the plain one is kept too.
Compute by_mkl(const Layer& layer, at::IntArrayRef example_sizes) {
  const std::optional<c10::OperatorHandle> pack = find_operator("mkl::_mkl_reorder_linear_weight");
  const std::optional<c10::OperatorHandle> linear = find_operator("mkl::_mkl_linear");
  const int64_t rows = c10::multiply_integers(example_sizes) / layer.geometry.inputs;
  if (layer.geometry.window || example_sizes.size() < 2 || rows == 0 || !pack || !linear) return {};
  const at::Tensor weight = layer.weight.contiguous();
  return [=, linear = *linear, bias = layer.bias, packed = called(*pack, {weight, rows})](const LayerCall& call) {
    return finished(called(linear, {call.input, packed, weight, bias, rows}), call);
  };
}

}  // namespace capi::runtime::program
