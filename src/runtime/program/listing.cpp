#include "runtime/program/listing.h"

#include <ATen/core/functional.h>

#include <set>

namespace capi::runtime::program {
namespace {

std::string constant_text(const c10::IValue& value) {
  if (value.isList()) return "[" + c10::Join(", ", c10::fmap(value.toListRef(), constant_text)) + "]";
  if (value.isString()) return "'" + value.toStringRef() + "'";
  if (!value.isTensor()) return c10::str(value);
  const at::Tensor& tensor = value.toTensor();
  if (!tensor.defined()) return "None";
  if (tensor.unsafeGetTensorImpl()->is_wrapped_number()) return c10::str(c10::IValue(tensor.item()));
  return c10::str(c10::getDtypeNames(tensor.scalar_type()).first, tensor.sizes());
}

std::string operands_text(const Graph& graph, const std::vector<Operand>& operands) {
  return c10::Join(", ", c10::fmap(operands, [&](const Operand& operand) {
                     if (operand.is_constant()) return constant_text(operand.constant);
                     return operand.is_slot() ? graph.slots[operand.slot].name
                                              : "[" + operands_text(graph, operand.items) + "]";
                   }));
}

void add_graph_text(const Graph& graph, const std::string& indent, std::string& text) {
  const auto names = [&](const std::vector<Slot>& slots) {
    return c10::Join(", ", c10::fmap(slots, [&](Slot slot) { return graph.slots[slot].name; }));
  };
  text += indent + "graph(" + names(graph.inputs) + "):\n";
  for (const Node& node : graph.nodes) {
    const std::vector<std::string> results = c10::fmap(node.results, [&](const Result& result) {
      return result.is_list ? "[" + names(result.slots) + "]" : result.slots.empty() ? "_" : names(result.slots);
    });
    text += c10::str(indent, "  ", c10::Join(", ", results), results.empty() ? "" : " = ", node.target, "(",
                     operands_text(graph, node.operands), ")\n");
    for (const auto& body : node.bodies) add_graph_text(*body, indent + "    ", text);
  }
  text += indent + "  return " + operands_text(graph, graph.outputs) + "\n";
}

std::string ports_text(const std::vector<Port>& ports, const Symbols& symbols, std::vector<size_t>& used) {
  std::string text;
  for (const Port& port : ports) {
    text += "  " + port.name + ": " + port.text(symbols) + "\n";
    for (const Size& size : port.sizes) size.add_symbols(used);
  }
  return text;
}

}  // namespace

std::map<std::string, int64_t> operator_counts(const Graph& graph) {
  std::map<std::string, int64_t> counts;
  for (const Node& node : graph.nodes) {
    ++counts[node.target];
    for (const auto& body : node.bodies) {
      for (const auto& [name, count] : operator_counts(*body)) counts[name] += count;
    }
  }
  return counts;
}

std::string graph_text(const Graph& graph) {
  std::string text;
  add_graph_text(graph, "", text);
  return text;
}

std::string summary_text(const Parts& parts, const std::vector<std::string>& missing_operators) {
  const Symbols& symbols = parts.signature.symbols;
  std::vector<size_t> used;
  std::string text = "Inputs:\n" + ports_text(parts.signature.inputs, symbols, used);
  text += "Outputs:\n" + ports_text(parts.signature.outputs, symbols, used);
  if (!used.empty()) text += "Dynamic sizes:\n";
  for (const size_t symbol : used)
    text += "  " + symbols.names[symbol] + ": " + range_text(symbols.ranges[symbol]) + "\n";
  for (const Condition& condition : parts.signature.conditions) text += "  " + condition.text + "\n";

  std::set<const c10::TensorImpl*> params;
  uint64_t elements = 0;
  for (const Weight& weight : parts.weights) {
    if (weight.role == Weight::Role::Parameter && params.insert(weight.tensor.unsafeGetTensorImpl()).second)
      elements += weight.tensor.numel();
  }
  text +=
      "Parameters: " + std::to_string(elements) + " in " + std::to_string(params.size()) + " tensors\nOperators:\n";
  for (const auto& [name, count] : operator_counts(parts.graph))
    text += "  " + name + ": " + std::to_string(count) + "\n";
  return text + "Missing operators: " + (missing_operators.empty() ? "none" : c10::Join(", ", missing_operators)) +
         "\n";
}

}  // namespace capi::runtime::program
