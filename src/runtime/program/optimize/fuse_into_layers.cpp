// Fuses into a layer the reshape, the residual add and the activation that follow it, in that order.
#include <cmath>

#include "runtime/program/layers/layer.h"
#include "runtime/program/optimize/passes.h"

namespace capi::runtime::program {
namespace {

std::optional<kernels::Finish> activation_of(const Node& node) {
  using enum kernels::Activation;
  const std::string& target = node.target;
  if (!std::all_of(node.operands.begin() + 1, node.operands.end(), std::mem_fn(&Operand::is_constant)))
    return std::nullopt;
  if (target == "aten::relu") return {{Clamp, 0, INFINITY}};
  if (target == "aten::relu6") return {{Clamp, 0, 6}};
  if (target == "aten::gelu") return {{node.operands[1].constant.toStringRef() == "tanh" ? GeluTanh : Gelu}};
  if (target == "aten::tanh") return {{Tanh}};
  if (target == "aten::sigmoid") return {{Sigmoid}};
  if (target == "aten::silu") return {{Silu}};
  if (target == "aten::hardswish") return {{HardSwish}};
  if (target != "aten::hardtanh" && target != "aten::clamp") return std::nullopt;
  const auto limit = [&](size_t place, float none) {
    return is_none(node.operands[place]) ? none : node.operands[place].constant.toScalar().toFloat();
  };
  const kernels::Finish clamp{Clamp, limit(1, -INFINITY), limit(2, INFINITY)};
  return clamp.least <= clamp.most ? std::optional(clamp) : std::nullopt;
}

// `node` reads the layer's result as its operand at `place`.
bool absorb(const Draft& draft, Node& layer, const Node& node, size_t place, const Seen& result) {
  if (layer.layer->finish.activation != kernels::Activation::None) return false;
  if (const std::optional<kernels::Finish> finish = activation_of(node); finish && place == 0) {
    Layer changed = *layer.layer;
    changed.finish = *finish;
    set_layer(layer, std::move(changed));
    return true;
  }
  if (!is_none(layer.operands[kResidual])) return false;
  if (node.target == "aten::reshape" && !layer.layer->geometry.window && is_none(layer.operands[kShape])) {
    layer.operands[kShape] = node.operands[1];
    return true;
  }
  if (node.target != "aten::add.Tensor" || !is_number(node.operands[2], 1) ||
      !draft.is_float(node.operands[1 - place]))
    return false;
  const Seen& own = *draft.seen(node.operands[place]);
  const Seen& other = *draft.seen(node.operands[1 - place]);
  if (other.sizes != own.sizes || other.device != own.device || result.strides != own.strides) return false;
  layer.operands[kResidual] = node.operands[1 - place];
  return true;
}

}  // namespace

void fuse_into_layers(Draft& draft) {
  const Aliases aliases(draft.graph);
  const std::vector<int> reads = draft.read_counts();
  const std::vector<Node*> makers = draft.makers();
  for (Node& node : draft.graph.nodes) {
    const std::optional<Slot> result = first_result(node);
    if (!result || !node.op || !draft.is_float(Operand::in(*result))) continue;
    for (size_t place = 0; place < std::min<size_t>(node.operands.size(), 2); ++place) {
      const Operand& operand = node.operands[place];
      Node* const layer = draft.is_float(operand) && reads[operand.slot] == 1 ? makers[operand.slot] : nullptr;
      if (layer == nullptr || !layer->layer) continue;
      // The layer takes the node's place, so what it reads must still be the same by then.
      bool can_wait = true;
      for_each_read(layer->operands, [&](const Operand& read) { can_wait &= !aliases.is_written(read.slot); });
      if (!can_wait || !absorb(draft, *layer, node, place, *draft.seen(Operand::in(*result)))) continue;
      layer->results = node.results;
      node = std::exchange(*layer, {});
      break;
    }
  }
  std::erase_if(draft.graph.nodes, [](const Node& node) { return node.target.empty(); });
}

}  // namespace capi::runtime::program
