// Makes a Layer of each linear layer and 2-D convolution that has constant float32 weights.
#include <ATen/ops/zeros.h>

#include "runtime/program/layers/layer.h"
#include "runtime/program/optimize/passes.h"

namespace capi::runtime::program {
namespace {

at::Tensor float_weight(const Operand& operand, int64_t dims) {
  const at::Tensor tensor = constant_tensor(operand);
  const bool fits = tensor.defined() && tensor.scalar_type() == at::kFloat && tensor.layout() == at::kStrided &&
                    tensor.dim() == dims && tensor.numel() > 0;
  return fits ? tensor.resolve_neg() : at::Tensor();
}

std::optional<Layer> layer_with(const at::Tensor& weight, const Operand& bias) {
  if (!weight.defined()) return std::nullopt;
  const at::Tensor values = is_none(bias) ? at::zeros({weight.size(0)}, weight.options()) : float_weight(bias, 1);
  if (!values.defined() || values.size(0) != weight.size(0)) return std::nullopt;
  return Layer{{weight.size(1), weight.size(0)}, weight, values.contiguous()};
}

at::Tensor transposed_weight(const Operand& operand) {
  const at::Tensor weight = float_weight(operand, 2);
  return weight.defined() ? weight.t() : weight;
}

// The operands begin with the input, the weight, the bias, the stride, the padding and the dilation, and end with
// the groups.
std::optional<Layer> convolution_layer(const std::vector<Operand>& operands) {
  std::optional<Layer> layer = layer_with(float_weight(operands[1], 4), operands[2]);
  if (!layer || !std::all_of(operands.begin() + 3, operands.end(), std::mem_fn(&Operand::is_constant)))
    return std::nullopt;
  const at::DimVector stride = operands[3].constant.toDimVector();
  const at::DimVector padding = operands[4].constant.toDimVector();
  const at::DimVector dilation = operands[5].constant.toDimVector();
  if (stride.empty() || padding.empty() || dilation.empty()) return std::nullopt;
  layer->geometry.groups = operands.back().constant.toInt();
  layer->geometry.inputs *= layer->geometry.groups;
  layer->geometry.window = {{layer->weight.size(2), layer->weight.size(3)},
                            {stride.front(), stride.back()},
                            {padding.front(), padding.back()},
                            {dilation.front(), dilation.back()}};
  return layer;
}

std::optional<Layer> layer_of(const Node& node, const Seen& input) {
  const std::vector<Operand>& operands = node.operands;
  if (node.target == "aten::linear") return layer_with(float_weight(operands[1], 2), operands[2]);
  if (node.target == "aten::mm" || node.target == "aten::matmul")
    return layer_with(transposed_weight(operands[1]), {});
  if (node.target == "aten::addmm" && is_number(operands[3], 1) && is_number(operands[4], 1))
    return layer_with(transposed_weight(operands[2]), operands[0]);
  const bool convolves =
      node.target == "aten::conv2d" || (node.target == "aten::convolution" && is_number(operands[6], 0));
  return convolves && input.sizes.size() == 4 ? convolution_layer(operands) : std::nullopt;
}

}  // namespace

void find_layers(Draft& draft) {
  for (Node& node : draft.graph.nodes) {
    if (node.operands.size() < 2 || !first_result(node)) continue;
    const Operand input = node.operands[node.target == "aten::addmm" ? 1 : 0];
    std::optional<Layer> layer = draft.is_float(input) ? layer_of(node, *draft.seen(input)) : std::nullopt;
    if (!layer) continue;
    node.operands = {input, {}, {}};
    set_layer(node, std::move(*layer));
  }
}

}  // namespace capi::runtime::program
