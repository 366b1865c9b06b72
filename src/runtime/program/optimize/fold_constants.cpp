// Computes once what depends on no input, unless the program writes to it or returns it.
#include "runtime/program/optimize/passes.h"

namespace capi::runtime::program {

void fold_constants(Draft& draft) {
  const Aliases aliases(draft.graph);
  draft.rewrite([&](Node& node) -> std::optional<std::vector<Operand>> {
    bool is_constant = is_pure(node);
    for_each_read(node.operands, [&](const Operand&) { is_constant = false; });
    const auto must_be_new = [&](Slot slot) { return aliases.is_written(slot) || aliases.escapes(slot); };
    if (!is_constant || std::ranges::any_of(result_slots(node), must_be_new)) return std::nullopt;
    const auto alone = std::make_shared<Graph>(Graph{.slots = {}, .inputs = {}, .nodes = {node}, .outputs = {}});
    for (Result& result : alone->nodes[0].results) {
      for (Slot& slot : result.slots) alone->outputs.push_back(Operand::in(slot = alone->add_slot("")));
    }
    std::vector<Operand> values;
    for (c10::IValue& value : Executor(alone).run({})) values.push_back(Operand::of(std::move(value)));
    return values;
  });
}

}  // namespace capi::runtime::program
