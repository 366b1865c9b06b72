#include "parse/spec.h"

#include <algorithm>
#include <map>
#include <set>

#include "support/error.h"
#include "support/files.h"
#include "model/signature.h"
#include "support/text.h"
#include "parse/yaml_fields.h"

namespace capigen {
namespace {

// Programs built against an earlier release keep working, so this stays at 1.
constexpr int kAbiVersion = 1;

template <class Parse>
void for_each_entry(const std::filesystem::path& path, const char* key, Parse parse) {
  within(path.string(), [&] {
    for (const YAML::Node& node : load_list(path)) within(describe_entry(node, key), [&] { parse(node); });
  });
}

Enum parse_enum(const YAML::Node& node) {
  allow_only(node, {"name", "doc", "prefix", "libtorch", "members"});
  Enum result{identifier(text_field(node, "name")),
              text_field(node, "doc"),
              optional_text(node, "libtorch").value_or(""),
              {}};
  std::set<std::string> names;
  std::set<int64_t> values;
  for (const YAML::Node& entry : list_field(node, "members")) {
    std::string_view text = entry.Scalar();
    const int64_t value = integer(take_word(text));
    const std::string name = identifier(take_word(text));
    if (value < 1 || value > INT16_MAX) throw Error("'{}' is {}, but members count from 1", name, value);
    if (!names.insert(name).second || !values.insert(value).second) {
      throw Error("the name or the value of '{}' stands twice", name);
    }
    const std::string constant = text_field(node, "prefix") + upper(name.substr(name.find_first_not_of('_')));
    result.members.push_back(
        {name, constant, static_cast<int32_t>(value), result.libtorch.empty() ? "" : identifier(text)});
  }
  return result;
}

size_t round_up(size_t size, size_t alignment) { return (size + alignment - 1) / alignment * alignment; }

// Lays the fields out as every 64-bit C ABI does. The library checks the result against its compiler.
Struct parse_struct(const YAML::Node& node, const Spec& spec) {
  allow_only(node, {"name", "doc", "fields"});
  std::map<std::string, std::pair<size_t, size_t>> layouts = {
      {"bool", {1, 1}}, {"int32_t", {4, 4}}, {"int64_t", {8, 8}}, {"double", {8, 8}}};
  for (const Struct& other : spec.structs) layouts[other.name] = {other.size, other.alignment};

  Struct result{identifier(text_field(node, "name")), text_field(node, "doc"), {}};
  for (const YAML::Node& entry : list_field(node, "fields")) {
    allow_only(entry, {"name", "type", "enum", "doc"});
    Field field{identifier(text_field(entry, "name")), text_field(entry, "type"), text_field(entry, "doc"),
                optional_text(entry, "enum").value_or("")};
    if (!field.enum_name.empty() && std::ranges::count(spec.enums, field.enum_name, &Enum::name) == 0) {
      throw Error("unknown enum '{}'", field.enum_name);
    }
    if (!layouts.contains(field.c_type)) throw Error("unknown type '{}'", field.c_type);
    const auto [size, alignment] = layouts.at(field.c_type);
    field.offset = round_up(result.size, alignment);
    result.size = field.offset + size;
    result.alignment = std::max(result.alignment, alignment);
    result.fields.push_back(field);
  }
  result.size = round_up(result.size, result.alignment);
  return result;
}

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

HandWritten parse_function(const YAML::Node& node, Kind kind, const std::string& group) {
  allow_only(node, {"declare", "doc", "constant_time", "calls_host", "partial_effects",
                    kind == Kind::Layer ? "layers" : "doc"});
  const std::string declaration = text_field(node, "declare");
  HandWritten function;
  function.name = identifier(declaration.substr(0, declaration.find('(')));
  function.kind = kind;
  function.group = group;
  function.doc = text_field(node, "doc");
  function.signature = parse_signature(std::string_view(declaration).substr(function.name.size()));
  function.constant_time = flag_field(node, "constant_time");
  function.calls_host = flag_field(node, "calls_host");
  function.partial_effects = flag_field(node, "partial_effects");
  if (kind == Kind::Runtime) check_wrappable(function.signature);
  function.layers = kind == Kind::Layer ? layers_listed(node) : layers_touched(function.signature);
  return function;
}

}  // namespace

Spec parse_spec(const std::filesystem::path& folder) {
  Spec spec;
  spec.abi_version = kAbiVersion;
  for_each_entry(folder / "enums.yaml", "name", [&](const auto& node) { spec.enums.push_back(parse_enum(node)); });
  for_each_entry(folder / "structs.yaml", "name",
                 [&](const auto& node) { spec.structs.push_back(parse_struct(node, spec)); });

  std::set<std::string> names;
  const auto parse_functions = [&](const std::filesystem::path& path, Kind kind) {
    for_each_entry(path, "declare", [&](const auto& node) {
      spec.functions.push_back(parse_function(node, kind, path.stem().string()));
      if (!names.insert(spec.functions.back().name).second) throw Error("the name is declared twice");
    });
  };
  parse_functions(folder / "layers.yaml", Kind::Layer);
  for (const auto& path : files_ending(folder / "runtime", ".yaml")) parse_functions(path, Kind::Runtime);
  return spec;
}

}  // namespace capigen
