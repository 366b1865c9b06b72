#include "parse/functions.h"

#include <algorithm>
#include <set>

#include "model/signature.h"
#include "parse/defaults.h"
#include "parse/yaml_fields.h"
#include "support/error.h"
#include "support/files.h"
#include "support/text.h"

namespace capigen {
namespace {

// A function that touches no handle has one symbol for both layers.
std::vector<Layer> layers_touched(const Signature& signature) {
  const auto handles = [](const auto& item) { return holds_handles(*item.type); };
  if (std::ranges::none_of(signature.params, handles) && std::ranges::none_of(signature.results, handles)) {
    return {};
  }
  return {Layer::Unmanaged, Layer::Managed};
}

std::vector<Layer> layers_listed(const YAML::Node& node) {
  std::vector<Layer> layers;
  for (const YAML::Node& entry : list_field(node, "layers")) {
    if (entry.Scalar() != "unmanaged" && entry.Scalar() != "managed") {
      throw Error("unknown layer '{}'", entry.Scalar());
    }
    layers.push_back(entry.Scalar() == "managed" ? Layer::Managed : Layer::Unmanaged);
  }
  return layers;
}

void check_wrappable(const Signature& signature) {
  for (const Param& param : signature.params) {
    if (param.type->cpp.empty()) throw Error("the type {} cannot be a parameter here", param.type->name);
  }
  for (const Result& result : signature.results) {
    if (result.type->cpp_owned.empty()) throw Error("the type {} cannot be a result", result.type->name);
    if (result.type->shape == Shape::Foreign && signature.results.size() > 1) {
      throw Error("an {} must be the only result", result.type->name);
    }
  }
  if (signature.returns->name != "error") throw Error("a wrapped function returns its error, and nothing else");
}

// An optional parameter that has no other default has None.
std::vector<Argument> arguments_of(const Signature& signature) {
  std::vector<Argument> arguments(signature.params.size());
  for (size_t i = 0; i < arguments.size(); ++i) {
    arguments[i].param = signature.params[i];
    if (signature.params[i].optional) arguments[i].default_value = None{};
  }
  return arguments;
}

// `text` is such as lr=1e-3.
void set_default(std::vector<Argument>& arguments, std::string_view text, const std::vector<Enum>& enums) {
  const std::string_view name = text.substr(0, text.find('='));
  const auto found = std::ranges::find_if(arguments, [&](const Argument& a) { return a.param.name == name; });
  if (found == arguments.end() || name == text) throw Error("'{}' sets the default of no parameter", text);
  found->default_value = parse_default(text.substr(name.size() + 1), *found, enums);
}

HandWritten parse_function(const YAML::Node& node, Kind kind, const Spec& spec) {
  const TypeTable& types = *spec.types;
  allow_only(node, {"declare", "doc", "defaults", "constant_time", "calls_host", "partial_effects",
                    kind == Kind::Layer ? "layers" : "doc"});
  const std::string declaration = text_field(node, "declare");
  HandWritten function;
  function.name = identifier(declaration.substr(0, declaration.find('(')));
  function.kind = kind;
  function.cpp_name = function.name;
  function.doc = text_field(node, "doc");
  function.signature = parse_signature(std::string_view(declaration).substr(function.name.size()), types);
  function.arguments = arguments_of(function.signature);
  const std::string defaults = optional_text(node, "defaults").value_or("");
  for (const std::string_view text : split_list(defaults)) set_default(function.arguments, text, spec.enums);
  function.constant_time = flag_field(node, "constant_time");
  function.calls_host = flag_field(node, "calls_host");
  function.partial_effects = flag_field(node, "partial_effects");
  if (kind == Kind::Runtime) check_wrappable(function.signature);
  function.layers = kind == Kind::Layer ? layers_listed(node) : layers_touched(function.signature);
  return function;
}

// The wrappers do the work of moving between the layers. In C++ the result is one more reference to the argument.
HandWritten transfer_function(const ObjectKind& kind, bool to_unmanaged, const TypeTable& types) {
  HandWritten function;
  function.topic = function.group = "transfer";
  function.cpp_name = "share";
  function.constant_time = true;
  if (to_unmanaged) {
    function.name = kind.name + "_to_unmanaged";
    function.signature = parse_signature(fmt::format("({0} self) -> (unmanaged_{0} result)", kind.name), types);
    function.doc =
        fmt::format("Returns a new unmanaged handle to the same {}. Release it with capi_u_release.", kind.name);
  } else {
    function.name = kind.name + "_from_unmanaged";
    function.signature = parse_signature(fmt::format("(unmanaged_{0} source) -> ({0} result)", kind.name), types);
    function.doc = fmt::format(
        "Returns a new handle, in this layer, to the {} behind an unmanaged handle. The caller still owns the "
        "source.",
        kind.name);
  }
  function.arguments = arguments_of(function.signature);
  function.layers = layers_touched(function.signature);
  return function;
}

}  // namespace

std::vector<HandWritten> parse_functions(const std::filesystem::path& folder, const Spec& spec) {
  std::vector<HandWritten> transfers;
  std::set<std::string> names;
  for (const ObjectKind& kind : spec.objects) {
    for (const bool to_unmanaged : {false, true}) {
      transfers.push_back(transfer_function(kind, to_unmanaged, *spec.types));
      names.insert(transfers.back().name);
    }
  }

  std::vector<HandWritten> functions;
  const auto parse_file = [&](const std::filesystem::path& path, Kind kind, const std::string& topic) {
    for_each_entry(path, "declare", [&](const YAML::Node& node) {
      HandWritten& function = functions.emplace_back(parse_function(node, kind, spec));
      function.topic = topic;
      function.group = path.stem();
      if (!names.insert(function.name).second) throw Error("the name is declared twice");
    });
  };
  parse_file(folder / "layers.yaml", Kind::Layer, "layers");
  for (const std::filesystem::path& topic : files_ending(folder / "runtime", "")) {
    if (topic.extension() == ".yaml") throw Error("{}: it belongs in the folder of a topic", topic.string());
    if (!is_directory(topic)) continue;
    const std::string name = within(topic.string(), [&] { return identifier(topic.filename().string()); });
    for (const auto& path : files_ending(topic, ".yaml")) parse_file(path, Kind::Runtime, name);
  }
  functions.insert(functions.end(), transfers.begin(), transfers.end());
  return functions;
}

}  // namespace capigen
