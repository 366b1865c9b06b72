// Makes a node that repeats an earlier one use the results of that.
#include <bit>
#include <unordered_map>

#include "runtime/program/optimize/passes.h"

namespace capi::runtime::program {
namespace {

// Equal only for the same value. 1, 1.0 and true differ, as do 0.0 and -0.0.
void add_identity(const c10::IValue& value, std::string& key) {
  key += value.tagKind();
  if (value.isList()) {
    for (const c10::IValue& item : value.toListRef()) add_identity(item, key);
  } else if (value.isTensor() && value.toTensor().unsafeGetTensorImpl()->is_wrapped_number()) {
    add_identity(value.toTensor().item(), key);
  } else if (value.isString()) {
    key += std::to_string(value.toStringRef().size()) + ":" + value.toStringRef();
  } else if (value.isDouble()) {
    key += std::to_string(std::bit_cast<uint64_t>(value.toDouble()));
  } else if (value.isInt()) {
    key += std::to_string(value.toInt());
  } else if (value.isTensor() || value.isPtrType()) {
    key += std::to_string(
        reinterpret_cast<uintptr_t>(value.isTensor() ? value.unsafeToTensorImpl() : value.internalToPointer()));
  } else {
    key += c10::str(value);
  }
  key += ';';
}

void add_identities(const std::vector<Operand>& operands, std::string& key) {
  for (const Operand& operand : operands) {
    if (operand.is_constant()) add_identity(operand.constant, key);
    if (operand.is_slot()) key += "slot" + std::to_string(operand.slot);
    add_identities(operand.items, key);
    key += ',';
  }
}

}  // namespace

void remove_repeated(Draft& draft) {
  const Aliases aliases(draft.graph);
  std::unordered_map<std::string, std::vector<Operand>> earlier;
  draft.rewrite([&](Node& node) -> std::optional<std::vector<Operand>> {
    // Our own kernels hold weights that their operands do not show.
    bool can_share = is_pure(node) && !node.target.starts_with("capi::");
    for_each_read(node.operands, [&](const Operand& read) { can_share &= !aliases.is_written(read.slot); });
    std::string key = node.target + "(";
    add_identities(node.operands, key);
    for (const Result& result : node.results) key += ")" + std::to_string(result.slots.size());
    std::vector<Operand> results;
    for (const Slot slot : result_slots(node)) {
      can_share &= !aliases.is_written(slot) && !aliases.escapes(slot);
      results.push_back(Operand::in(slot));
    }
    if (!can_share) return std::nullopt;
    const auto [found, is_new] = earlier.try_emplace(key, results);
    return is_new ? std::nullopt : std::optional(found->second);
  });
}

}  // namespace capi::runtime::program
