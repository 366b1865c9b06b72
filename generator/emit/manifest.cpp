// manifest.json: all that a binding generator needs. docs/reference/manifest.md describes the fields.
#include <nlohmann/json.hpp>

#include "emit/c_declarations.h"
#include "emit/describe.h"
#include "emit/emit.h"
#include "emit/haskell_syntax.h"
#include "model/c_syntax.h"
#include "model/defaults.h"
#include "model/python.h"
#include "model/signature.h"
#include "support/error.h"
#include "support/text.h"

namespace capigen {
namespace {

using Json = nlohmann::ordered_json;

struct DefaultInJson {
  Json operator()(None /*none*/) const { return nullptr; }
  Json operator()(const EnumMember& member) const { return member.name; }
  Json operator()(const auto& value) const { return value; }
};

std::string_view shape_name(Shape shape) {
  switch (shape) {
    case Shape::Value: return "value";
    case Shape::Enum: return "enum";
    case Shape::Struct: return "struct";
    case Shape::Consumed:
    case Shape::Pointer: return "pointer";
    case Shape::String: return "string";
    case Shape::AnyHandle:
    case Shape::Handle: return "handle";
    case Shape::AnyForeign:
    case Shape::Foreign: return "unmanaged_handle";
    case Shape::List: return "list";
    case Shape::Bytes: return "bytes";
    case Shape::Deleter: return "deleter";
    case Shape::Callback: return "callback";
  }
  return {};
}

Json type_table(const TypeTable& types) {
  Json json;
  for (const Type& type : types.all()) {
    Json& entry = json[type.name];
    entry["shape"] = shape_name(type.shape);
    if (type.item != nullptr) entry["item"] = type.item->name;
    if (type.shape == Shape::List) entry["item_optional"] = has_optional_items(type);
    for (const Layer layer : kLayers) {
      const std::string key(layer_name(layer));
      entry["c"][key] = c_value_type(type, layer);
      entry["haskell"][key] = haskell_type(type, layer);
    }
  }
  return json;
}

Json param_entry(const Param& param, const Argument* argument, const Operator* op, const PythonFacts& python) {
  Json json = {{"name", param.name},
               {"type", param.type->name},
               {"optional", param.optional},
               {"mutable", param.is_mutable}};
  if (argument == nullptr) return json;
  if (argument->length) json["length"] = *argument->length;
  if (!argument->alias.empty()) json["alias"] = argument->alias;
  if (argument->default_value) json["default"] = std::visit(DefaultInJson{}, *argument->default_value);
  if (op == nullptr) return json;
  if (argument->keyword_only) json["keyword_only"] = true;
  if (argument->is_out) json["out"] = true;
  if (const std::string_view name = enum_behind(*op, *argument, python); !name.empty()) json["enum"] = name;
  if (accepts_number(*op, *argument, python)) json["accepts_number"] = true;
  return json;
}

void add_signature(Json& json, const Function& function, const PythonFacts& python) {
  const Operator* op = function.op.get();
  for (const char* key : {"params", "omitted", "results"}) json[key] = Json::array();
  for (size_t i = 0; i < function.signature.params.size(); ++i) {
    json["params"].push_back(param_entry(function.signature.params[i], function.argument(i), op, python));
  }
  for (const Argument* argument : omitted_arguments(function)) {
    json["omitted"].push_back(param_entry(argument->param, argument, op, python));
  }
  for (size_t i = 0; i < function.signature.results.size(); ++i) {
    const Result& result = function.signature.results[i];
    Json entry = {{"name", result.name}, {"type", result.type->name}, {"optional", result.optional}};
    if (op != nullptr && !op->result_aliases[i].empty()) entry["alias"] = op->result_aliases[i];
    json["results"].push_back(entry);
  }
  json["returns"] = function.signature.returns->name;
}

Json callbacks(const TypeTable& types) {
  Json json;
  for (const Type& type : types.all()) {
    if (type.shape != Shape::Callback && type.shape != Shape::Deleter) continue;
    Function function;
    function.signature = callback_signature(type, types);
    Json& entry = json[type.name];
    add_signature(entry, function, {});
    entry.erase("omitted");
  }
  return json;
}

Json heading(const Model& model) {
  Json json = {{"library_version", model.spec.version},
               {"abi_version", model.spec.abi_version},
               {"libtorch", model.libtorch_version}};
  std::vector<std::string> declarations = c_typedefs(model.spec, false);
  for (const Enum& type : model.spec.enums) {
    for (const EnumMember& member : type.members) json["enums"][type.name][member.name] = member.value;
    declarations.push_back(c_enum(type));
  }
  for (const IntegerEnum& type : model.spec.python.enums) {
    for (size_t i = 0; i < type.members.size(); ++i) json["enums"][type.name][type.members[i]] = i;
  }
  for (const Struct& type : model.spec.structs) {
    Json fields = Json::array();
    for (const Field& field : type.fields) {
      fields.push_back(
          {{"name", field.name}, {"type", field.c_type}, {"offset", field.offset}, {"doc", field.doc}});
      if (!field.enum_name.empty()) fields.back()["enum"] = field.enum_name;
    }
    json["structs"][type.name] = {{"size", type.size}, {"alignment", type.alignment}, {"fields", fields}};
    declarations.push_back(c_struct(type, false));
  }
  json["callbacks"] = callbacks(*model.spec.types);
  json["types"] = type_table(*model.spec.types);
  json["c_declarations"] = join(declarations, "\n");
  return json;
}

Json function_entry(const Function& function, const Model& model) {
  Json json = {{"name", function.name}, {"since", function.since}, {"available", function.available()}};
  if (function.is_operator()) {
    json["kind"] = "operator";
    json["schema"] = schema_of(function);
    json["operator"] = operator_of(function.target);
    json["overload"] = overload_of(function.target);
    json["python"] = {
        {"name", function.python.name}, {"public", function.python.is_public}, {"rank", function.python.rank}};
  } else {
    json["kind"] = function.kind == Kind::Layer ? "layer" : "runtime";
  }
  json["doc"] = join(describe(function, model), "\n");
  json["method"] = function.kind == Kind::Method;
  json["constant_time"] = function.effects.constant_time;
  json["calls_host"] = function.effects.calls_host;
  json["repeatable"] = function.effects.repeatable;
  for (const Layer layer : kLayers) {
    if (!is_shared(function) && !in_layer(function, layer)) continue;
    json["symbols"][std::string(layer_name(layer))] = symbol(function, layer);
    json["prototypes"][std::string(layer_name(layer))] = prototype(function, layer) + ";";
    json["haskell"][std::string(layer_name(layer))] = haskell_declaration(function, layer);
  }
  if (function.kind == Kind::Function) json["bare_symbol"] = function.name;
  add_signature(json, function, model.spec.python);
  return json;
}

}  // namespace

Files emit_manifest(const Model& model) {
  // One function a line, so that grep and diff are of use.
  std::vector<std::string> entries;
  entries.reserve(model.functions.size());
  for (const Function& function : model.functions) entries.push_back(function_entry(function, model).dump());
  std::string text = "{\n";
  const Json head = heading(model);
  for (const auto& item : head.items()) text += fmt::format("\"{}\": {},\n", item.key(), item.value().dump());
  return {{"share/torch_capi/manifest.json", text + "\"functions\": [\n" + join(entries, ",\n") + "\n]}\n"}};
}

}  // namespace capigen
