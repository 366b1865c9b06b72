#include "declared/torchscript/script_graph.h"

#include <torch/csrc/jit/frontend/tracer.h>
#include <torch/csrc/jit/serialization/export.h>

#include "runtime/base/c_locale.h"
#include "runtime/base/refusals.h"
#include "runtime/torchscript/graphs.h"
#include "runtime/torchscript/paths.h"

namespace capi::runtime {
namespace {

using Numbers = std::vector<int64_t>;

void number_parts(const torch::jit::Block& block, ScriptGraph& graph) {
  graph.places[&block] = std::ssize(graph.blocks);
  graph.blocks.push_back(&block);
  for (const torch::jit::Value* value : block.inputs()) graph.values[static_cast<int64_t>(value->unique())] = value;
  for (const torch::jit::Node* node : block.nodes()) {
    graph.places[node] = std::ssize(graph.nodes);
    graph.nodes.push_back(node);
    for (const torch::jit::Value* value : node->outputs())
      graph.values[static_cast<int64_t>(value->unique())] = value;
    for (const torch::jit::Block* inner : node->blocks()) number_parts(*inner, graph);
  }
}

Ref<ScriptGraph> numbered(std::shared_ptr<torch::jit::Graph> graph) {
  auto result = c10::make_intrusive<ScriptGraph>();
  result->graph = std::move(graph);
  number_parts(*result->graph->block(), *result);
  return result;
}

Numbers numbers_of(at::ArrayRef<const torch::jit::Value*> values) {
  return c10::fmap(values, [](const torch::jit::Value* value) { return static_cast<int64_t>(value->unique()); });
}

template <class Parts>
Numbers places_of(const ScriptGraph& graph, const Parts& parts) {
  Numbers places;
  for (const auto* part : parts)
    places.push_back(graph.places.at(part));  // NOLINT(performance-inefficient-vector-operation)
  return places;
}

template <class Part>
const Part& part_at(const std::vector<const Part*>& parts, int64_t place, const char* name) {
  if (place < 0 || place >= std::ssize(parts))
    throw InvalidArgument(name, "is ", place, ", but the graph has ", parts.size());
  return *parts[place];
}

}  // namespace

std::shared_ptr<torch::jit::Graph> traced_graph(const TensorFunction& function, at::TensorList inputs,
                                                torch::jit::Module* module) {
  if (torch::jit::tracer::isTracing()) throw Unsupported("a trace cannot begin inside another");
  const auto run = [&](const torch::jit::Stack& given) {
    const std::vector<at::Tensor> outputs =
        function(c10::fmap(given, [](const c10::IValue& input) { return input.toTensor(); }));
    torch::jit::Stack results(outputs.begin(), outputs.end());
    if (module == nullptr || results.size() == 1) return results;
    return torch::jit::Stack{c10::ivalue::Tuple::create(std::move(results))};
  };
  const auto no_name = [](const at::Tensor& /*tensor*/) { return std::string(); };
  return torch::jit::tracer::trace(torch::jit::Stack(inputs.begin(), inputs.end()), run, no_name, /*strict=*/true,
                                   /*force_outplace=*/false, module)
      .first->graph;
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): the declaration is generated
Ref<ScriptGraph> script_graph_trace(TensorFunction function, at::TensorList inputs) {
  const CLocale locale;
  return numbered(traced_graph(function, inputs, nullptr));
}

Ref<ScriptGraph> script_module_graph(ScriptModule& self, std::string_view method) {
  const CLocale locale;
  return numbered(method_at(self, method).graph()->copy());
}

std::tuple<Numbers, Numbers, Numbers> script_graph_block(ScriptGraph& self, int64_t block) {
  const torch::jit::Block& found = part_at(self.blocks, block, "block");
  return {numbers_of(found.inputs()), numbers_of(found.outputs()), places_of(self, found.nodes())};
}

std::tuple<std::string, Numbers, Numbers, Numbers> script_graph_node(ScriptGraph& self, int64_t node) {
  const torch::jit::Node& found = part_at(self.nodes, node, "node");
  return {found.kind().toQualString(), numbers_of(found.inputs()), numbers_of(found.outputs()),
          places_of(self, found.blocks())};
}

std::tuple<std::string, std::string> script_graph_value(ScriptGraph& self, int64_t value) {
  const auto found = self.values.find(value);
  if (found == self.values.end()) throw InvalidArgument("value", "is ", value, ", but the graph has no such value");
  return {found->second->debugName(), found->second->type()->str()};
}

std::string script_graph_to_string(ScriptGraph& self) { return self.graph->toString(); }

std::string script_graph_to_onnx_string(ScriptGraph& self) {
  constexpr int64_t kOpset = 9;
  return torch::jit::pretty_print_onnx(self.graph->copy(), {}, kOpset, /*defer_weight_export=*/false,
                                       torch::onnx::OperatorExportTypes::ONNX_FALLTHROUGH);
}

}  // namespace capi::runtime
