#include "runtime/program/file/graph_reader.h"

#include "runtime/base/schema_call.h"
#include "runtime/program/arithmetic.h"
#include "runtime/program/control.h"
#include "runtime/weights/source.h"

namespace capi::runtime::program {
namespace {

using weights::excerpt;

// "torch.ops.aten.add.Tensor" gives "aten::add.Tensor". A function of Python's keeps its name.
std::string target_named(std::string name) {
  constexpr std::string_view kOperators = "torch.ops.";
  constexpr std::string_view kUnnamed = ".default";
  const size_t dot = name.find('.', kOperators.size());
  if (!name.starts_with(kOperators) || dot == std::string::npos) return name;
  if (name.ends_with(kUnnamed)) name.resize(name.size() - kUnnamed.size());
  return name.replace(dot, 1, "::").substr(kOperators.size());
}

std::optional<Kind> symbolic_kind(std::string_view tag) {
  if (tag == "as_sym_int") return Kind::Int;
  if (tag == "as_sym_float") return Kind::Float;
  return tag == "as_sym_bool" ? std::optional(Kind::Bool) : std::nullopt;
}

std::optional<Operand> take(std::map<std::string, Operand>& given, const std::string& name) {
  auto entry = given.extract(name);
  return entry ? std::optional(std::move(entry.mapped())) : std::nullopt;
}

}  // namespace

GraphReader::GraphReader(const Json& json, const Relocation& relocation, std::set<std::string>& missing)
    : relocation_(relocation), missing_(missing) {
  for (const Json& input : list_in(json.at("inputs"))) {
    const Result result = define_result(input);
    if (result.is_list) throw Corrupt("a graph has a list as an input");
    graph.inputs.push_back(result.slots.empty() ? graph.add_slot("_") : result.slots[0]);
  }
  for (const Json& node : list_in(json.at("nodes"))) {
    try {
      read_node(node);
    } catch (const Mismatch& mismatch) {
      throw Corrupt("a call of ", excerpt(text_in(node.at("target"))),
                    " does not fit the operator of this LibTorch: ", mismatch.what());
    }
  }
  for (const Json& output : list_in(json.at("outputs"))) graph.outputs.push_back(read_operand(output));
}

Slot GraphReader::define(const std::string& name, Kind kind) {
  const Slot slot = graph.add_slot(name, kind);
  if (!slots_.emplace(name, slot).second) throw Corrupt("it defines ", excerpt(name), " twice");
  return slot;
}

// An output that is None or a constant gets no slot.
Result GraphReader::define_result(const Json& output) {
  const auto [tag, value] = choice_of(output);
  if (tag == "as_tensor") return {{define(text_in(value.at("name")), Kind::Tensor)}};
  if (tag == "as_optional_tensor") return define_result(value);
  if (const std::optional<Kind> kind = symbolic_kind(tag); kind && value.contains("as_name"))
    return {{define(text_in(value["as_name"]), *kind)}};
  if (tag == "as_custom_obj") throw Unsupported("the program uses a custom C++ object, which only Python can load");
  if (tag != "as_tensors") return {};
  Result result{{}, true};
  for (const Json& item : list_in(value)) result.slots.push_back(define(text_in(item.at("name")), Kind::Tensor));
  return result;
}

Operand GraphReader::read_slot(const Json& name, Kind kind) const {
  const auto found = slots_.find(text_in(name));
  if (found == slots_.end()) throw Corrupt("it uses ", excerpt(text_in(name)), " before anything defines it");
  if ((graph.slots[found->second].kind == Kind::Tensor) != (kind == Kind::Tensor)) {
    throw Corrupt("it uses ", excerpt(found->first), " both as a tensor and as a number");
  }
  return Operand::in(found->second);
}

Operand GraphReader::read_operand(const Json& argument) const {
  const auto [tag, value] = choice_of(argument);
  return read_operand(tag, value);
}

Operand GraphReader::read_operand(const std::string& tag, const Json& value) const {
  if (tag == "as_tensor") return read_slot(value.at("name"), Kind::Tensor);
  if (tag == "as_name") return read_slot(value, Kind::Int);
  if (tag == "as_none") return {};
  if (tag == "as_int") return Operand::of(integer_in(value));
  if (tag == "as_float") return Operand::of(real_in(value));
  if (tag == "as_bool") return Operand::of(value.get<bool>());
  if (tag == "as_string") return Operand::of(text_in(value));
  if (tag == "as_complex")
    return Operand::of(c10::complex<double>(real_in(value.at("real")), real_in(value.at("imag"))));
  if (tag == "as_scalar_type") return Operand::of(enum_in<at::ScalarType>(value));
  if (tag == "as_layout") return Operand::of(enum_in<at::Layout>(value));
  if (tag == "as_memory_format") return Operand::of(enum_in<at::MemoryFormat>(value));
  if (tag == "as_device") return Operand::of(relocation_(device_in(value)));
  if (symbolic_kind(tag) || tag == "as_optional_tensor") return read_operand(value);
  if (!tag.ends_with('s') || !value.is_array())
    throw Unsupported("the program has an argument of the kind " + excerpt(tag));

  // The tag of a list is the plural of its items'.
  const std::string item_tag = tag == "as_nested_tensors" ? "as_tensors"
                               : tag.ends_with("_lists")  ? tag.substr(0, tag.rfind('_')) + "s"
                                                          : tag.substr(0, tag.size() - 1);
  Operand list{.form = Operand::Form::List};
  for (const Json& item : value) list.items.push_back(read_operand(item_tag, item));
  return list;
}

void GraphReader::read_node(const Json& json) {
  const std::string target = target_named(text_in(json.at("target")));
  if (target.starts_with("higher_order::auto_functionalized"))
    return add_functionalized(json, target.ends_with("_v2"));
  const std::optional<c10::OperatorHandle> op =
      target.find("::") != std::string::npos ? find_operator(target) : std::nullopt;
  if (!op) return add_other({target}, json);
  Named given;
  for (const Json& input : list_in(json.at("inputs"))) {
    const std::string& name = text_in(input.at("name"));
    if (!given.emplace(name, read_operand(input.at("arg"))).second)
      throw Mismatch(excerpt(name) + " is given twice");
  }
  add_operator(*op, std::move(given), list_in(json.at("outputs")));
}

void GraphReader::add_operator(const c10::OperatorHandle& op, Named given, c10::ArrayRef<Json> outputs) {
  const c10::FunctionSchema& schema = op.schema();
  std::vector<std::optional<Operand>> operands;
  operands.reserve(schema.arguments().size());
  for (const c10::Argument& argument : schema.arguments()) operands.push_back(take(given, argument.name()));
  if (!given.empty()) throw Mismatch("it has no argument " + excerpt(given.begin()->first));
  Node node = operator_node(graph, op, operands);
  // A decomposed batch norm saves its statistics for the backward pass, which would refuse them once they are
  // updated.
  for (size_t i = 0; schema.name().ends_with("_functional") && i < operands.size(); ++i) {
    if (schema.arguments()[i].name().starts_with("running_") && node.operands[i].is_slot())
      node.operands[i] = Operand::in(graph.add_call("aten::clone", {node.operands[i]}));
  }
  if (outputs.size() != schema.returns().size() && !schema.returns().empty()) {
    throw Mismatch(c10::str("it has ", schema.returns().size(), " results, not ", outputs.size()));
  }
  for (const c10::Argument& returned : schema.returns()) {
    const Result result = define_result(outputs[node.results.size()]);
    const bool is_tensor = !result.slots.empty() && graph.slots[result.slots[0]].kind == Kind::Tensor;
    const c10::TypePtr type =
        result.is_list ? c10::TypePtr(c10::ListType::ofTensors()) : c10::TypePtr(c10::TensorType::get());
    if ((result.is_list || !result.slots.empty()) &&
        (result.is_list || is_tensor) != type->isSubtypeOf(*returned.type())) {
      throw Mismatch(c10::str("its result ", node.results.size(), " is ", returned.type()->repr_str()));
    }
    node.results.push_back(result);
  }
  graph.nodes.push_back(std::move(node));
}

// Arithmetic, a higher-order operator, or something unknown.
void GraphReader::add_other(Node node, const Json& json) {
  try {
    for (const Json& input : list_in(json.at("inputs"))) {
      const auto [tag, value] = choice_of(input.at("arg"));
      if (tag == "as_graph") {
        node.bodies.push_back(std::make_shared<Graph>(GraphReader(value.at("graph"), relocation_, missing_).graph));
      } else if (node.target == "higher_order::wrap_with_autocast" && node.operands.empty()) {
        node.operands.push_back(Operand::of(relocation_(device_in({{"type", value}}))));
      } else {
        node.operands.push_back(read_operand(tag, value));
      }
    }
    node.kernel = node.bodies.empty() ? arithmetic_kernel(node.target, node.operands.size()) : control_kernel(node);
  } catch (const Unsupported&) {
    if (!node.bodies.empty()) throw;  // otherwise the operator is what is missing
  }
  if (!node.kernel) missing_.insert(node.target);
  for (const Json& output : list_in(json.at("outputs"))) {
    const Result result = define_result(output);
    if (!result.is_list) node.results.push_back(result);
    for (size_t i = 0; result.is_list && i < result.slots.size(); ++i) node.results.push_back({{result.slots[i]}});
  }
  graph.nodes.push_back(std::move(node));
}

// run_decompositions wraps a custom operator that writes to its arguments. The wrapper passes it copies, and
// returns those after the operator's own results. The second version copies the bases of those arguments, and says
// how to view them.
void GraphReader::add_functionalized(const Json& json, bool has_bases) {
  const c10::ArrayRef<Json> inputs = list_in(json.at("inputs"));
  if (inputs.empty()) throw Mismatch("it names no operator");
  const std::string target = target_named(text_in(inputs[0].at("arg").at("as_operator")));
  const std::optional<c10::OperatorHandle> op = find_operator(target);
  if (!op) return add_other({target}, json);
  Named given;
  for (const Json& input : inputs.slice(1)) given[text_in(input.at("name"))] = read_operand(input.at("arg"));

  std::vector<Operand> copies;
  const auto copy = [&](Operand& original) {
    const std::span one(&original, 1);
    for_each_read(
        one, [&](Operand& read) { copies.push_back(read = Operand::in(graph.add_call("aten::clone", {read}))); });
  };
  if (std::optional<Operand> bases = take(given, "_all_bases")) copy(*bases);
  for (const c10::Argument& argument : op->schema().arguments()) {
    if (argument.alias_info() == nullptr || !argument.alias_info()->isWrite()) continue;
    const std::string prefix = "_" + argument.name();
    const std::optional<Operand> length = take(given, prefix + "_length");
    Operand& operand = given[argument.name()];
    if (!has_bases) {
      copy(operand);
    } else if (!length) {
      operand = view_of_base(prefix, given, copies);
    } else if (length->constant.isInt()) {
      operand.form = Operand::Form::List;
      for (int64_t i = 0; i < length->constant.toInt(); ++i)
        operand.items.push_back(view_of_base(prefix + "_" + std::to_string(i), given, copies));
    }
  }
  const c10::ArrayRef<Json> outputs = list_in(json.at("outputs"));
  const size_t own = std::min(std::max<size_t>(op->schema().returns().size(), 1), outputs.size());
  add_operator(*op, std::move(given), outputs.slice(0, own));
  size_t next = 0;
  for (const Json& output : outputs.slice(own)) {
    for (const Slot slot : define_result(output).slots) {
      if (next == copies.size()) throw Mismatch("it has more results than arguments that it writes to");
      graph.add_call("aten::alias", {copies[next++]});
      graph.nodes.back().results = {{{slot}}};
    }
  }
}

Operand GraphReader::view_of_base(const std::string& prefix, Named& given, const std::vector<Operand>& bases) {
  const auto part = [&](const char* suffix) {
    std::optional<Operand> found = take(given, prefix + suffix);
    if (!found) throw Mismatch(excerpt(prefix + suffix) + " is missing");
    return std::move(*found);
  };
  const c10::IValue index = part("_base_index").constant;
  if (index.isNone()) return {};
  if (!index.isInt() || index.toInt() < 0 || index.toInt() >= std::ssize(bases))
    throw Mismatch("it has no such base");
  const Operand& base = bases[index.toInt()];
  take(given, prefix + "_alias");
  if (given.contains(prefix + "_slice_dim")) {
    return Operand::in(
        graph.add_call("aten::slice.Tensor", {base, part("_slice_dim"), part("_slice_start"), part("_slice_end")}));
  }
  if (!given.contains(prefix + "_size")) return base;
  return Operand::in(
      graph.add_call("aten::as_strided", {base, part("_size"), part("_stride"), part("_storage_offset")}));
}

}  // namespace capi::runtime::program
