// Makes a weight a constant, unless the program writes to its memory or returns it.
#include <set>

#include "runtime/program/optimize/passes.h"

namespace capi::runtime::program {

void freeze_weights(Draft& draft) {
  Graph& graph = draft.graph;
  const Aliases aliases(graph, Aliases::Inputs::AreApart);
  const auto memory_of = [](const at::Tensor& tensor) -> const void* {
    return tensor.has_storage() ? static_cast<const void*>(tensor.storage().unsafeGetStorageImpl())
                                : tensor.unsafeGetTensorImpl();
  };
  std::set<const void*> changing;
  for (size_t i = 0; i < draft.weights.size(); ++i) {
    if (aliases.is_written(graph.inputs[i]) || aliases.escapes(graph.inputs[i]))
      changing.insert(memory_of(draft.weights[i].tensor));
  }
  std::vector<at::Tensor> frozen(graph.slots.size());
  std::vector<Weight> kept;
  for (size_t i = 0; i < draft.weights.size(); ++i) {
    if (changing.contains(memory_of(draft.weights[i].tensor))) {
      kept.push_back(draft.weights[i]);
    } else {
      frozen[graph.inputs[i]] = draft.weights[i].tensor;
    }
  }
  draft.weights = std::move(kept);
  std::erase_if(graph.inputs, [&](Slot slot) { return frozen[slot].defined(); });
  for (Node& node : graph.nodes) {
    for_each_read(node.operands, [&](Operand& read) {
      if (frozen[read.slot].defined()) read = Operand::of(frozen[read.slot]);
    });
  }
}

}  // namespace capi::runtime::program
