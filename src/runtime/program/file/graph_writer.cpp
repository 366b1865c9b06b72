#include "runtime/program/file/graph_writer.h"

#include <torch/version.h>

#include <cmath>

#include "runtime/base/refusals.h"
#include "runtime/program/file/tensor_meta.h"

namespace capi::runtime::program {
namespace {

constexpr int64_t kSchemaMinor = 8;
constexpr int64_t kAtenOpset = 10;

Json real_json(double number) {
  return std::isfinite(number) ? Json(number) : std::isnan(number) ? "NaN" : number > 0 ? "Infinity" : "-Infinity";
}

Json list_json(c10::ArrayRef<c10::IValue> items) {
  if (std::ranges::all_of(items, &c10::IValue::isInt))
    return {{"as_ints", c10::fmap(items, [](const c10::IValue& item) { return item.toInt(); })}};
  if (std::ranges::all_of(items, &c10::IValue::isBool))
    return {{"as_bools", c10::fmap(items, [](const c10::IValue& item) { return item.toBool(); })}};
  if (!std::ranges::all_of(items, &c10::IValue::isDouble))
    throw Unsupported("the format has no such list of arguments");
  return {{"as_floats", c10::fmap(items, [](const c10::IValue& item) { return real_json(item.toDouble()); })}};
}

Json constant_json(const c10::IValue& value, const c10::TypePtr& type) {
  if (value.isNone()) return {{"as_none", true}};
  switch (type->kind()) {
    case c10::TypeKind::OptionalType: return constant_json(value, type->containedType(0));
    case c10::TypeKind::ScalarTypeType: return {{"as_scalar_type", enum_number(value.toScalarType())}};
    case c10::TypeKind::LayoutType: return {{"as_layout", enum_number(value.toLayout())}};
    case c10::TypeKind::MemoryFormatType: return {{"as_memory_format", enum_number(value.toMemoryFormat())}};
    default: break;
  }
  if (value.isTensor()) return constant_json(value.toTensor().item(), c10::NumberType::get());
  if (value.isBool()) return {{"as_bool", value.toBool()}};
  if (value.isInt()) return {{"as_int", value.toInt()}};
  if (value.isDouble()) return {{"as_float", real_json(value.toDouble())}};
  if (value.isComplexDouble())
    return {{"as_complex",
             {{"real", real_json(value.toComplexDouble().real())},
              {"imag", real_json(value.toComplexDouble().imag())}}}};
  if (value.isString()) return {{"as_string", value.toStringRef()}};
  if (value.isDevice()) return {{"as_device", device_json(value.toDevice())}};
  if (value.isList()) return list_json(value.toListRef());
  throw Unsupported("the format has no argument of the type " + type->repr_str());
}

Json tree_json(const char* type, const char* context, const Json::array_t& children) {
  return {{"type", type}, {"context", context}, {"children_spec", children}};
}

class GraphWriter {
 public:
  explicit GraphWriter(const Parts& parts) : parts_(parts), graph_(parts.graph) {}

  [[nodiscard]] Json module(const std::vector<TensorFacts>& facts) const {
    Json graph = {
        {"inputs", c10::fmap(graph_.inputs, [&](Slot slot) { return tensor(slot); })},
        {"outputs", c10::fmap(graph_.outputs, [&](const Operand& output) { return tensor(output.slot); })},
        {"nodes", c10::fmap(graph_.nodes, [&](const Node& each) { return node(each); })},
        {"is_single_tensor_return", false}};
    for (const char* table :
         {"tensor_values", "sym_int_values", "sym_bool_values", "sym_float_values", "custom_obj_values"})
      graph[table] = Json::object();
    for (size_t slot = 0; slot < facts.size(); ++slot) {
      const TensorFacts& f = facts[slot];
      graph["tensor_values"][graph_.slots[slot].name] =
          tensor_meta(f.dtype, f.device, f.sizes, f.strides, f.offset, f.requires_grad);
    }
    return {{"graph", graph},
            {"signature", signature()},
            {"module_call_graph", {{{"fqn", ""}, {"signature", call_signature()}}}},
            {"metadata", Json::object()},
            {"treespec_namedtuple_fields", Json::object()}};
  }

 private:
  [[nodiscard]] Json name(Slot slot) const { return {{"name", graph_.slots[slot].name}}; }
  [[nodiscard]] Json tensor(Slot slot) const { return {{"as_tensor", name(slot)}}; }

  [[nodiscard]] Json argument(const Operand& operand, const c10::TypePtr& type) const {
    if (operand.is_slot()) return tensor(operand.slot);
    if (operand.is_constant()) return constant_json(operand.constant, type);
    if (std::ranges::all_of(operand.items, &Operand::is_slot))
      return {{"as_tensors", c10::fmap(operand.items, [&](const Operand& item) { return name(item.slot); })}};
    return {{"as_optional_tensors",
             c10::fmap(operand.items, [&](const Operand& item) { return argument(item, type); })}};
  }

  [[nodiscard]] Json node(const Node& node) const {
    const c10::FunctionSchema& schema = node.op->schema();  // NOLINT(bugprone-unchecked-optional-access)
    Json::array_t inputs;
    for (const c10::Argument& each : schema.arguments()) {
      inputs.push_back({{"name", each.name()},
                        {"arg", argument(node.operands[inputs.size()], each.real_type())},
                        {"kind", each.kwarg_only() ? 2 : 1}});
    }
    const auto output = [&](const Result& result) -> Json {
      if (result.is_list) return {{"as_tensors", c10::fmap(result.slots, [&](Slot slot) { return name(slot); })}};
      return result.slots.empty() ? Json{{"as_none", true}} : tensor(result.slots[0]);
    };
    std::string target = schema.name();
    target.replace(target.find("::"), 2, ".");
    return {{"target",
             "torch.ops." + target + "." + (schema.overload_name().empty() ? "default" : schema.overload_name())},
            {"inputs", inputs},
            {"outputs", c10::fmap(node.results, output)},
            {"metadata", Json::object()}};
  }

  [[nodiscard]] Json signature() const {
    Json::array_t inputs;
    for (const Weight& weight : parts_.weights) {
      const std::string kind = weight.role == Weight::Role::Parameter ? "parameter"
                               : weight.role == Weight::Role::Buffer  ? "buffer"
                                                                      : "tensor_constant";
      Json spec = {{"arg", name(graph_.inputs[inputs.size()])}, {kind + "_name", weight.name}};
      if (weight.role == Weight::Role::Buffer) spec["persistent"] = true;
      inputs.push_back({{kind, spec}});
    }
    while (inputs.size() < graph_.inputs.size())
      inputs.push_back({{"user_input", {{"arg", tensor(graph_.inputs[inputs.size()])}}}});
    const auto output = [&](const Operand& each) { return Json{{"user_output", {{"arg", tensor(each.slot)}}}}; };
    return {{"input_specs", inputs}, {"output_specs", c10::fmap(graph_.outputs, output)}};
  }

  [[nodiscard]] Json call_signature() const {
    const Json leaf = {{"type", nullptr}, {"context", nullptr}, {"children_spec", Json::array()}};
    const auto tuple = [](const Json::array_t& children) { return tree_json("builtins.tuple", "null", children); };
    const Json inputs =
        tuple({tuple(Json::array_t(parts_.signature.inputs.size(), leaf)), tree_json("builtins.dict", "[]", {})});
    const Json outputs = graph_.outputs.size() == 1 ? leaf : tuple(Json::array_t(graph_.outputs.size(), leaf));
    return {{"inputs", Json::array()},
            {"outputs", Json::array()},
            {"in_spec", Json{1, inputs}.dump()},
            {"out_spec", Json{1, outputs}.dump()},
            {"forward_arg_names", c10::fmap(parts_.signature.inputs, [](const Port& port) { return port.name; })}};
  }

  const Parts& parts_;
  const Graph& graph_;
};

}  // namespace

std::string graph_json(const Parts& parts, const std::vector<TensorFacts>& facts) {
  return Json{{"graph_module", GraphWriter(parts).module(facts)},
              {"opset_version", {{"aten", kAtenOpset}}},
              {"range_constraints", Json::object()},
              {"schema_version", {{"major", kSchemaMajor}, {"minor", kSchemaMinor}}},
              {"verifiers", {"TRAINING"}},
              {"torch_version", TORCH_VERSION},
              {"guards_code", Json::array()}}
      .dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace capi::runtime::program
