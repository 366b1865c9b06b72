// Gives our own kernels buffers that are kept from run to run. A buffer is used again once all views of its value
// are dead. What is returned, written to, or shown to an unknown operator gets none.
#include "runtime/program/optimize/passes.h"

namespace capi::runtime::program {

void plan_buffers(Draft& draft) {
  Graph& graph = draft.graph;
  const Aliases aliases(graph);
  constexpr size_t kForEver = SIZE_MAX;
  std::vector<size_t> last_reads(graph.slots.size());  // of each group
  for (size_t place = 0; place < graph.nodes.size(); ++place) {
    const Node& node = graph.nodes[place];
    const bool may_keep = !node.bodies.empty() || (node.op && !node.target.starts_with("aten::"));
    for_each_read(node.operands, [&](const Operand& read) {
      size_t& last = last_reads[aliases.group(read.slot)];
      last = std::max(last, may_keep ? kForEver : place);
    });
  }
  std::multimap<size_t, size_t> busy_until;
  std::vector<size_t> idle;
  size_t count = 0;
  for (size_t place = 0; place < graph.nodes.size(); ++place) {
    for (; !busy_until.empty() && busy_until.begin()->first < place; busy_until.erase(busy_until.begin()))
      idle.push_back(busy_until.begin()->second);
    Node& node = graph.nodes[place];
    const std::optional<Slot> result = first_result(node);
    if (!node.takes_buffer || !result || aliases.escapes(*result) || aliases.is_written(*result)) continue;
    const size_t last = last_reads[aliases.group(*result)];
    if (last == kForEver) continue;
    if (idle.empty()) idle.push_back(count++);
    node.buffer = idle.back();
    busy_until.emplace(last, idle.back());
    idle.pop_back();
  }
}

}  // namespace capi::runtime::program
