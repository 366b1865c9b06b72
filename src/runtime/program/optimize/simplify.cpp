// Removes what does nothing in inference, and gives the later passes one form of each operator that has several.
#include "runtime/program/optimize/passes.h"
#include "runtime/program/optimize/strides.h"

namespace capi::runtime::program {
namespace {

// A copy is not needed if it looks the same, and nothing can tell the two apart.
bool can_stand_for_result(const Draft& draft, const Aliases& aliases, const Node& node, Slot result,
                          bool strides_matter) {
  const std::string& target = node.target;
  if (target.starts_with("aten::") && (target.ends_with("dropout") || target.ends_with("dropout_"))) {
    return node.operands.size() == 3 && node.results.size() == 1 && is_number(node.operands[2], 0);
  }
  if (aliases.is_written(result)) return false;
  if (target == "aten::detach" || target == "aten::alias") return true;
  const Seen* const before =
      target == "aten::clone" || target == "aten::to.dtype" ? draft.seen(node.operands[0]) : nullptr;
  const Seen* const after = draft.seen(Operand::in(result));
  if (before == nullptr || after == nullptr || before->dtype != after->dtype) return false;
  if (target == "aten::to.dtype" && is_number(node.operands[3], 0) && is_none(node.operands[4])) return true;
  return !strides_matter && !aliases.is_written(node.operands[0].slot) && before->strides == after->strides;
}

// run_decompositions leaves the forms that also return what a backward pass needs.
void drop_extra_results(const Graph& graph, Node& node, const std::vector<int>& reads) {
  const std::vector<Slot> slots = result_slots(node);
  if (!first_result(node) ||
      std::any_of(slots.begin() + 1, slots.end(), [&](Slot slot) { return reads[slot] > 0; }))
    return;
  std::vector<Operand> operands = node.operands;
  if (node.target == "aten::native_layer_norm") {
    retarget(graph, node, "aten::layer_norm", operands);
  } else if (node.target == "aten::max_pool2d_with_indices") {
    retarget(graph, node, "aten::max_pool2d", operands);
  } else if (node.target == "aten::_native_batch_norm_legit_no_training") {
    operands.insert(operands.begin() + 5, Operand::of(false));
    operands.push_back(Operand::of(true));
    retarget(graph, node, "aten::batch_norm", operands);
  } else {
    return;
  }
  node.results.resize(1);
}

}  // namespace

void simplify(Draft& draft) {
  const Aliases aliases(draft.graph);
  const std::vector<int> reads = draft.read_counts();
  draft.rewrite([&](Node& node) -> std::optional<std::vector<Operand>> {
    // The example has passed this check of a dtype.
    if (node.target == "aten::_assert_tensor_metadata" && is_none(node.operands[1]) && is_none(node.operands[2]))
      return std::vector<Operand>();
    const std::optional<Slot> result = first_result(node);
    if (!result) return std::nullopt;
    // Unlike a view, this works with any strides.
    if ((node.target == "aten::view" || node.target == "aten::_unsafe_view") && !aliases.is_written(*result)) {
      retarget(draft.graph, node, "aten::reshape", std::vector(node.operands));
    }
    drop_extra_results(draft.graph, node, reads);
    return std::nullopt;
  });
  const std::vector<bool> strides_matter = slots_whose_strides_matter(draft.graph);
  draft.rewrite([&](const Node& node) -> std::optional<std::vector<Operand>> {
    const std::optional<Slot> result = first_result(node);
    if (!result || !can_stand_for_result(draft, aliases, node, *result, strides_matter[*result]))
      return std::nullopt;
    return std::vector{node.operands[0]};
  });
}

}  // namespace capi::runtime::program
