// Merges linear layers that read the same value, as attention's query, key and value do, and splits their result.
#include <ATen/ops/cat.h>

#include "runtime/program/layers/layer.h"
#include "runtime/program/optimize/passes.h"
#include "runtime/program/optimize/strides.h"

namespace capi::runtime::program {
namespace {

// Gives the nodes that go before the first layer. Of each layer, only its reshape remains.
std::vector<Node> merged(Graph& graph, const std::vector<Node*>& layers) {
  std::vector<at::Tensor> weights;
  std::vector<at::Tensor> biases;
  std::vector<int64_t> widths;
  Result parts{{}, true};
  for (Node* const node : layers) {
    weights.push_back(node->layer->weight);
    biases.push_back(node->layer->bias);
    widths.push_back(node->layer->geometry.outputs);
    parts.slots.push_back(node->results[0].slots[0]);
    if (is_none(node->operands[kShape])) continue;
    parts.slots.back() = graph.add_slot("part_" + std::to_string(graph.slots.size()));
  }
  const at::Tensor weight = at::cat(weights);
  Node whole{.target = "",
             .operands = {layers[0]->operands[kInput], {}, {}},
             .results = {{{graph.add_slot("merged_" + std::to_string(graph.slots.size()))}}}};
  set_layer(whole, {{weight.size(1), weight.size(0)}, weight, at::cat(biases)});
  Node split{.target = "", .results = {parts}};
  retarget(graph, split, "aten::split_with_sizes",
           {Operand::in(whole.results[0].slots[0]), Operand::of(widths), Operand::of(-1)});
  for (size_t i = 0; i < layers.size(); ++i) {
    Node& node = *layers[i];
    if (is_none(node.operands[kShape])) {
      node = {};
    } else {
      retarget(graph, node, "aten::reshape", {Operand::in(parts.slots[i]), Operand(node.operands[kShape])});
    }
  }
  return {whole, split};
}

}  // namespace

void merge_projections(Draft& draft) {
  const Aliases aliases(draft.graph);
  const std::vector<bool> strides_matter = slots_whose_strides_matter(draft.graph);
  std::map<Slot, std::vector<Node*>> readers;
  for (Node& node : draft.graph.nodes) {
    if (!node.layer || node.layer->geometry.window || node.layer->finish.activation != kernels::Activation::None)
      continue;
    const Slot input = node.operands[kInput].slot;
    if (is_none(node.operands[kResidual]) && !aliases.is_written(input) &&
        !strides_matter[node.results[0].slots[0]])
      readers[input].push_back(&node);
  }
  std::map<const Node*, std::vector<Node>> before;
  std::vector<Slot> changed;
  for (const auto& [input, layers] : readers) {
    if (layers.size() < 2) continue;
    for (const Node* const layer : layers) changed.push_back(layer->results[0].slots[0]);
    before[layers[0]] = merged(draft.graph, layers);
  }
  std::vector<Node> nodes;
  for (Node& node : draft.graph.nodes) {
    if (before.contains(&node)) std::ranges::move(before[&node], std::back_inserter(nodes));
    if (!node.target.empty()) nodes.push_back(std::move(node));
  }
  draft.graph.nodes = std::move(nodes);
  restore_strides(draft, changed);
}

}  // namespace capi::runtime::program
