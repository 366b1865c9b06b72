#include "runtime/program/file/signature_reader.h"

#include "runtime/base/nested_values.h"
#include "runtime/program/dim_order.h"
#include "runtime/weights/json.h"

namespace capi::runtime::program {
namespace {

// Some fields are strings with JSON in them. Discarded if it is no such thing.
Json nested_json(const Json& text) {
  if (!text.is_string()) return text;
  const weights::SharedSource source = weights::in_memory("", text.get<std::string>());
  try {
    weights::walk_json(*source, 0, source->size(), "",
                       [](weights::JsonPath, const weights::JsonValue&) {});  // for its limits
  } catch (const FileError&) {
    return Json::value_t::discarded;
  }
  return Json::parse(text.get_ref<const std::string&>());
}

// Nothing unless it is a list of distinct strings and numbers.
Stack keys_in(const Json& json) {
  if (!json.is_array()) return {};
  Stack keys;
  std::set<std::string> seen;
  for (const Json& key : json) {
    if (!key.is_primitive() || key.is_null() || !seen.insert(key.dump()).second) return {};
    keys.push_back(key.is_string()         ? c10::IValue(text_in(key))
                   : key.is_boolean()      ? c10::IValue(key.get<bool>())
                   : key.is_number_float() ? c10::IValue(key.get<double>())
                                           : c10::IValue(integer_in(key)));
  }
  return keys;
}

// A class says in its context what its children are. For a dict and for Hugging Face's outputs that is a list of
// keys, and for a dataclass two lists: the fields that it has, and those that are None. Any other class becomes a
// tuple.
Tree read_tree(const Json& spec, const Json& named_tuples) {
  if (spec.at("type").is_null()) return {};
  const std::string& type = text_in(spec["type"]);
  Tree tree{type == "builtins.list" || type.ends_with("immutable_list") || type == "collections.deque"
                ? Tree::Form::List
                : Tree::Form::Tuple};
  for (const Json& child : list_in(spec.at("children_spec")))
    tree.children.push_back(read_tree(child, named_tuples));
  Json context = nested_json(spec.at("context"));
  if (type == "collections.namedtuple") {
    const auto found = named_tuples.find(text_in(spec["context"]));
    context = found != named_tuples.end() ? Json(found->at("field_names")) : Json();
  } else if (context.is_object() && context.contains("dict_context")) {
    context = Json(context["dict_context"]);
  } else if (context.is_array() && context.size() == 2 && context[0].is_array()) {
    tree.none_keys = keys_in(context[1]);
    context = Json(context[0]);
  }
  if (Stack keys = keys_in(context); context.is_array() && keys.size() == tree.children.size()) {
    tree.keys = std::move(keys);
    if (type != "collections.namedtuple") tree.form = Tree::Form::Dict;
  }
  return tree;
}

class SignatureReader {
 public:
  SignatureReader(const Json& exported, const Relocation& relocation, Parts& parts)
      : module_(exported.at("graph_module")),
        values_(module_.at("graph")),
        relocation_(relocation),
        graph_(parts.graph),
        weights_(parts.weights),
        signature_(parts.signature) {
    read_inputs();
    read_outputs();
    read_trees();
    const InputPlaces places = input_places(signature_.inputs);
    for (const Json& guard : exported.value("guards_code", Json::array())) {
      if (std::optional<Condition> condition = parse_condition(text_in(guard), places))
        signature_.conditions.push_back(std::move(*condition));
    }
    for (const auto& [name, range] : exported.at("range_constraints").items()) {
      const auto symbol = signature_.symbols.numbers.find(name);
      if (symbol == signature_.symbols.numbers.end()) continue;
      const auto limit = [](const Json& json, int64_t none) { return json.is_null() ? none : integer_in(json); };
      signature_.symbols.ranges[symbol->second] = {limit(range.at("min_val"), INT64_MIN),
                                                   limit(range.at("max_val"), INT64_MAX)};
    }
  }

 private:
  Size size_in(const Json& json) {
    const auto [tag, value] = choice_of(json);
    return tag == "as_int" ? Size{.number = integer_in(value)}
                           : parse_size(text_in(value.at("expr_str")), signature_.symbols);
  }

  // A dynamic stride has the example's value as its hint.
  static std::vector<int64_t> example_strides(const Json::array_t& strides) {
    std::vector<int64_t> hints;
    for (const Json& stride : strides) {
      const Json& hint = stride.contains("as_expr") ? stride["as_expr"].at("hint") : stride;
      hints.push_back(hint.is_null() ? 0 : integer_in(hint.at("as_int")));
    }
    return hints;
  }

  Port port_of(const Operand& operand) {
    if (operand.is_constant()) return {"", operand.constant};
    if (!operand.is_slot()) throw Corrupt("the graph has a list as an output");
    const SlotInfo& slot = graph_.slots[operand.slot];
    Port port{.name = slot.name, .kind = slot.kind};
    if (slot.kind != Kind::Tensor) {
      port.dtype = slot.kind == Kind::Int ? at::kLong : slot.kind == Kind::Bool ? at::kBool : at::kDouble;
      if (slot.kind == Kind::Int) port.sizes = {size_in(values_.at("sym_int_values").at(slot.name))};
      return port;
    }
    const Json& meta = values_.at("tensor_values").at(slot.name);
    port.dtype = enum_in<at::ScalarType>(meta.at("dtype"));
    port.device = relocation_(device_in(meta.at("device")));
    for (const Json& size : list_in(meta.at("sizes"))) port.sizes.push_back(size_in(size));
    port.dim_order = dim_order_of(example_strides(list_in(meta.at("strides"))));
    if (port.dim_order.size() != port.sizes.size())
      throw Corrupt("the sizes and strides of ", weights::excerpt(slot.name), " differ in number");
    return port;
  }

  static c10::IValue constant_in(const Json& json) {
    const auto [tag, value] = choice_of(json);
    if (tag == "as_none") return {};
    if (tag == "as_string") return text_in(value);
    return tag == "as_bool"  ? c10::IValue(value.get<bool>())
           : tag == "as_int" ? c10::IValue(integer_in(value))
                             : real_in(value);
  }

  void read_inputs() {
    const Json::array_t& specs = list_in(module_.at("signature").at("input_specs"));
    if (specs.size() != graph_.inputs.size())
      throw Corrupt("its signature has ", specs.size(), " inputs, but its graph has ", graph_.inputs.size());
    std::vector<Slot> weight_slots;
    std::vector<Slot> user_slots;
    for (size_t i = 0; i < specs.size(); ++i) {
      const auto [tag, spec] = choice_of(specs[i]);
      const Slot slot = graph_.inputs[i];
      if (tag == "constant_input") {
        if (graph_.slots[slot].name != "_") throw Corrupt("its signature and its graph disagree about input ", i);
        signature_.inputs.push_back({text_in(spec.at("name")), constant_in(spec.at("value"))});
      } else if (tag == "user_input") {
        user_slots.push_back(slot);
        signature_.inputs.push_back(port_of(Operand::in(slot)));
        written_by_name_["user_input " + graph_.slots[slot].name] = slot;
      } else if (tag == "parameter" || tag == "buffer" || tag == "tensor_constant") {
        using enum Weight::Role;
        weight_slots.push_back(slot);
        weights_.push_back({text_in(spec.at(tag + "_name")),
                            tag == "parameter" ? Parameter
                            : tag == "buffer"  ? Buffer
                                               : Constant,
                            tag == "parameter" || (tag == "buffer" && spec.at("persistent").get<bool>())});
        written_by_name_[tag + " " + weights_.back().name] = slot;
      } else {
        throw Unsupported("the program has an input of the kind " + weights::excerpt(tag));
      }
    }
    graph_.inputs = weight_slots;
    graph_.inputs.insert(graph_.inputs.end(), user_slots.begin(), user_slots.end());
  }

  // After run_decompositions, the new value of whatever the model writes to is one more output.
  void add_write(const std::string& kind, const std::string& name, Operand value) {
    const auto found = written_by_name_.find(kind + " " + name);
    if (found == written_by_name_.end())
      throw Corrupt("it writes to ", weights::excerpt(name), ", which is no input");
    Operand target = Operand::in(found->second);
    // A weight must not become part of the autograd graph of one run.
    for (Operand* each : {&target, &value}) {
      if (kind != "user_input") *each = Operand::in(graph_.add_call("aten::detach", {*each}));
    }
    graph_.add_call("aten::copy_", {target, value});
  }

  void read_outputs() {
    constexpr std::string_view kMutation = "_mutation";
    const Json::array_t& specs = list_in(module_.at("signature").at("output_specs"));
    const std::vector<Operand> outputs = std::exchange(graph_.outputs, {});
    if (specs.size() != outputs.size())
      throw Corrupt("its signature has ", specs.size(), " outputs, but its graph has ", outputs.size());
    for (size_t i = 0; i < specs.size(); ++i) {
      const auto [tag, spec] = choice_of(specs[i]);
      if (tag == "user_output" || tag == "loss_output") {
        graph_.outputs.push_back(outputs[i]);
        signature_.outputs.push_back(port_of(outputs[i]));
      } else if (tag.ends_with(kMutation)) {
        const std::string kind = tag.substr(0, tag.size() - kMutation.size());
        add_write(kind, text_in(spec.at(kind + "_name")), outputs[i]);
      } else {
        throw Unsupported("the program has an output of the kind " + weights::excerpt(tag));
      }
    }
  }

  Tree tree_in(const Json& text, size_t leaves) const {
    const Json json = nested_json(text);
    if (!json.is_array() || json.at(0) != 1)
      throw Corrupt("the nesting of its inputs or outputs is in an unknown form");
    const Tree tree = read_tree(json.at(1), module_.value("treespec_namedtuple_fields", Json::object()));
    std::vector<std::string> paths;
    tree.add_paths("", paths);
    if (paths.size() != leaves) throw Corrupt("it nests ", paths.size(), " values, but has ", leaves);
    return tree;
  }

  // The inputs are a pair: the tuple of positional arguments, and the dict of those with keywords.
  void read_trees() {
    const Json& call = module_.at("module_call_graph").at(0).at("signature");
    const Tree given = tree_in(call.at("in_spec"), signature_.inputs.size());
    if (given.children.size() != 2 || given.children[0].form != Tree::Form::Tuple ||
        given.children[1].form != Tree::Form::Dict ||
        !std::ranges::all_of(given.children[1].keys, &c10::IValue::isString)) {
      throw Corrupt("its inputs are not positional and keyword arguments");
    }
    const Json names = call.contains("forward_arg_names") && call["forward_arg_names"].is_array()
                           ? call["forward_arg_names"]
                           : Json::array();
    Tree& arguments = signature_.arguments;
    arguments = {Tree::Form::Dict, given.children[0].children};
    for (size_t i = 0; i < arguments.children.size(); ++i)
      arguments.keys.emplace_back(i < names.size() ? text_in(names[i]) : "arg_" + std::to_string(i));
    std::ranges::copy(given.children[1].children, std::back_inserter(arguments.children));
    std::ranges::copy(given.children[1].keys, std::back_inserter(arguments.keys));
    signature_.result = tree_in(call.at("out_spec"), signature_.outputs.size());
    name_ports(arguments, signature_.inputs);
    name_ports(signature_.result, signature_.outputs);
  }

  static void name_ports(const Tree& tree, std::vector<Port>& ports) {
    std::vector<std::string> paths;
    tree.add_paths("", paths);
    for (size_t i = 0; i < ports.size(); ++i) ports[i].name = paths[i].empty() ? "output" : paths[i];
  }

  const Json& module_;
  const Json& values_;
  const Relocation& relocation_;
  Graph& graph_;
  std::vector<Weight>& weights_;
  Signature& signature_;
  std::map<std::string, Slot> written_by_name_;  // by kind and name
};

}  // namespace

void read_signature(const Json& exported, const Relocation& relocation, Parts& parts) {
  const SignatureReader reader(exported, relocation, parts);
}

}  // namespace capi::runtime::program
