#include "runtime/program/aliases.h"

#include <algorithm>
#include <numeric>
#include <set>

namespace capi::runtime::program {
namespace {

// Normalization updates its running statistics in training, although most of its schemas do not say so.
bool updates_statistics(const Node& node) {
  const c10::FunctionSchema& schema = node.op->schema();  // NOLINT(bugprone-unchecked-optional-access)
  if (schema.name().ends_with("_no_training") || schema.name().ends_with("_functional")) return false;
  const std::optional<int> flag = schema.argumentIndexWithName("training");
  return !flag || !node.operands[*flag].is_constant() || node.operands[*flag].constant.toBool();
}

}  // namespace

std::vector<size_t> written_operands(const Node& node) {
  const bool body_writes = std::ranges::any_of(node.bodies, [](const auto& body) {
    return std::ranges::any_of(body->nodes, [](const Node& inner) { return !written_operands(inner).empty(); });
  });
  std::vector<size_t> places;
  for (size_t i = 0; i < node.operands.size(); ++i) {
    const c10::Argument* const argument = node.op ? &node.op->schema().arguments()[i] : nullptr;
    if (argument == nullptr ? body_writes
                            : (argument->alias_info() != nullptr && argument->alias_info()->isWrite()) ||
                                  (argument->name().starts_with("running_") && updates_statistics(node))) {
      places.push_back(i);
    }
  }
  return places;
}

// An operator that is composed of others may return an argument without saying so, as dropout does.
bool has_fresh_results(const Node& node) {
  static const std::set<std::string_view> composed_but_fresh = {"aten::adaptive_avg_pool2d",
                                                                "aten::batch_norm",
                                                                "aten::conv1d",
                                                                "aten::conv2d",
                                                                "aten::conv3d",
                                                                "aten::group_norm",
                                                                "aten::layer_norm",
                                                                "aten::linear",
                                                                "aten::matmul",
                                                                "aten::max_pool2d",
                                                                "aten::max_pool1d",
                                                                "aten::pad",
                                                                "aten::upsample_bilinear2d",
                                                                "aten::upsample_nearest2d",
                                                                "aten::relu6",
                                                                "aten::rms_norm",
                                                                "aten::softmax",
                                                                "aten::scaled_dot_product_attention"};
  if (!node.op) return node.bodies.empty() && !node.may_alias;
  const std::string& name = node.op->schema().name();
  const auto is_alias = [](const c10::Argument& result) { return result.alias_info() != nullptr; };
  if (std::ranges::any_of(node.op->schema().returns(), is_alias) || !name.starts_with("aten::")) return false;
  if (name.find("unsafe") != std::string::npos || name == "aten::lift") return false;
  return !node.op->hasKernelForDispatchKey(c10::DispatchKey::CompositeImplicitAutograd) ||
         composed_but_fresh.contains(name);
}

Aliases::Aliases(const Graph& graph, Inputs inputs)
    : groups_(graph.slots.size()), written_(graph.slots.size()), escapes_(graph.slots.size()) {
  std::iota(groups_.begin(), groups_.end(), 0);
  for (const Slot input : graph.inputs) {
    if (inputs == Inputs::MayOverlap) groups_[input] = graph.inputs[0];
  }
  for (const Node& node : graph.nodes) {
    if (has_fresh_results(node)) continue;
    std::optional<Slot> first;
    const auto join = [&](Slot slot) {
      if (graph.slots[slot].kind != Kind::Tensor) return;
      if (first) groups_[find(slot)] = find(*first);
      first = slot;
    };
    // A result that is marked as an alias shares memory only with the arguments that are marked too.
    const c10::FunctionSchema* const schema = node.op ? &node.op->schema() : nullptr;
    const bool is_marked = schema != nullptr && schema->hasAnyAliasInfo() && node.target.starts_with("aten::") &&
                           !node.target.starts_with("aten::set_");
    for (size_t i = 0; i < node.operands.size(); ++i) {
      if (is_marked && schema->arguments()[i].alias_info() == nullptr) continue;
      const std::span one(&node.operands[i], 1);
      for_each_read(one, [&](const Operand& read) { join(read.slot); });
    }
    for (const Result& result : node.results) std::ranges::for_each(result.slots, join);
  }
  for (Slot slot = 0; slot < std::ssize(groups_); ++slot) groups_[slot] = find(slot);
  for_each_read(graph.outputs, [&](const Operand& read) { escapes_[group(read.slot)] = true; });
  for (const Node& node : graph.nodes) {
    for (const size_t place : written_operands(node)) {
      const std::span one(&node.operands[place], 1);
      for_each_read(one, [&](const Operand& read) { written_[group(read.slot)] = true; });
    }
  }
}

Slot Aliases::find(Slot slot) {
  while (groups_[slot] != slot) slot = groups_[slot] = groups_[groups_[slot]];
  return slot;
}

}  // namespace capi::runtime::program
