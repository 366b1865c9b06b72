#include "runtime/program/optimize/strides.h"

#include "runtime/program/dim_order.h"
#include "runtime/program/layers/layer.h"

namespace capi::runtime::program {
namespace {

bool depends_on_strides(const Node& node) {
  if (!node.op) return !node.bodies.empty();
  const std::string& name = node.op->schema().name();
  const auto has = [&](const char* word) { return name.find(word) != std::string::npos; };
  return !name.starts_with("aten::") || name.starts_with("aten::_") || has("native_") || has("view") ||
         has("stride") || has("storage") || has("is_contiguous") || has("resize") || has("set_");
}

}  // namespace

std::vector<bool> slots_whose_strides_matter(const Graph& graph) {
  const Aliases aliases(graph);
  std::vector<bool> groups(graph.slots.size());
  for (const Node& node : graph.nodes) {
    if (depends_on_strides(node))
      for_each_read(node.operands, [&](const Operand& read) { groups[aliases.group(read.slot)] = true; });
  }
  std::vector<bool> matter(graph.slots.size());
  for (Slot slot = 0; slot < std::ssize(matter); ++slot)
    matter[slot] = groups[aliases.group(slot)] || aliases.is_written(slot) || aliases.escapes(slot);
  return matter;
}

void restore_strides(Draft& draft, const std::vector<Slot>& changed) {
  const std::vector<bool> matter = slots_whose_strides_matter(draft.graph);
  std::vector<bool> differs(matter.size());
  for (const Slot slot : changed) differs[slot] = true;
  std::vector<Node> nodes;
  for (Node& node : draft.graph.nodes) {
    bool inherits = false;
    for_each_read(node.operands, [&](const Operand& read) { inherits |= differs[read.slot]; });
    if (node.layer && !node.layer->geometry.window) inherits = false;
    std::vector<Node> copies;
    for (Result& result : node.results) {
      for (Slot& slot : result.slots) {
        const Seen* const seen = draft.seen(Operand::in(slot));
        if (seen == nullptr || (!inherits && !differs[slot])) continue;
        // This is then a view of another operand, or a write to that, and has its strides.
        if (matter[slot] && !has_fresh_results(node)) continue;
        differs[slot] = !matter[slot];
        if (!matter[slot]) continue;
        const Kernel restore = [order = dim_order_of(seen->strides)](Stack& stack) {
          stack[0] = in_dim_order(stack[0].toTensor(), order);
        };
        const Slot original = std::exchange(slot, draft.add_slot_like(slot));
        copies.push_back({.target = "capi::restore_strides",
                          .kernel = restore,
                          .operands = {Operand::in(slot)},
                          .results = {{{original}}},
                          .may_alias = true});
      }
    }
    nodes.push_back(std::move(node));
    std::ranges::move(copies, std::back_inserter(nodes));
  }
  draft.graph.nodes = std::move(nodes);
}

}  // namespace capi::runtime::program
