// Removes the nodes whose results nothing needs.
#include <ranges>

#include "runtime/program/optimize/passes.h"

namespace capi::runtime::program {

void remove_dead(Draft& draft) {
  std::vector<int> reads = draft.read_counts();
  std::vector<Node> kept;
  for (Node& node : std::views::reverse(draft.graph.nodes)) {
    if (is_pure(node) && std::ranges::all_of(result_slots(node), [&](Slot slot) { return reads[slot] == 0; })) {
      for_each_read(node.operands, [&](const Operand& read) { --reads[read.slot]; });
    } else {
      kept.push_back(std::move(node));
    }
  }
  std::ranges::reverse(kept);
  draft.graph.nodes = std::move(kept);
}

}  // namespace capi::runtime::program
