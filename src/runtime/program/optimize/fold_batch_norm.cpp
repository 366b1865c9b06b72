// Folds a batch norm with fixed statistics into the weights of the layer before it.
#include "runtime/program/layers/layer.h"
#include "runtime/program/optimize/passes.h"

namespace capi::runtime::program {
namespace {

// The operands are the input, the weight, the bias, the mean, the variance, training, the momentum and epsilon.
std::optional<Layer> with_batch_norm(Layer layer, const std::vector<Operand>& operands) {
  if (!std::all_of(operands.begin() + 1, operands.end(), std::mem_fn(&Operand::is_constant)) ||
      !is_number(operands[5], 0))
    return std::nullopt;
  const auto values = [&](size_t place) { return constant_tensor(operands[place]).to(at::kDouble); };
  at::Tensor scale = values(4).add(operands[7].constant.toDouble()).rsqrt();
  if (!is_none(operands[1])) scale.mul_(values(1));
  at::Tensor bias = layer.bias.sub(values(3)).mul(scale);
  if (!is_none(operands[2])) bias.add_(values(2));
  layer.bias = bias.to(at::kFloat);
  layer.weight =
      layer.weight.mul((layer.geometry.window ? scale.view({-1, 1, 1, 1}) : scale.view({-1, 1})).to(at::kFloat));
  return layer;
}

}  // namespace

void fold_batch_norm(Draft& draft) {
  const std::vector<int> reads = draft.read_counts();
  const std::vector<Node*> makers = draft.makers();
  for (Node& node : draft.graph.nodes) {
    if (node.target != "aten::batch_norm" || !draft.is_float(node.operands[0])) continue;
    const Slot input = node.operands[0].slot;
    Node* const maker = makers[input];
    if (maker == nullptr || !maker->layer || reads[input] != 1) continue;
    if (!maker->layer->geometry.window && draft.seen(node.operands[0])->sizes.size() != 2) continue;
    if (std::optional<Layer> folded = with_batch_norm(*maker->layer, node.operands)) {
      set_layer(*maker, std::move(*folded));
      maker->results = std::exchange(node.results, {});
      node.target.clear();
    }
  }
  std::erase_if(draft.graph.nodes, [](const Node& node) { return node.target.empty(); });
}

}  // namespace capi::runtime::program
