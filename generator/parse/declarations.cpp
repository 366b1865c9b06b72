#include "parse/declarations.h"

#include <algorithm>
#include <set>

#include "parse/defaults.h"
#include "parse/schema.h"
#include "parse/yaml_fields.h"
#include "support/error.h"
#include "support/text.h"

namespace capigen {
namespace {

constexpr std::string_view kOtherVersion = "the file belongs to another version than this LibTorch";

// Fills in all that the C++ type tells about an argument or a result.
Argument parse_type(std::string_view text, const TypeTable& types) {
  Argument argument;
  strip_prefix(text, "const ");
  strip_suffix(text, " &");
  if (strip_prefix(text, "::std::optional<") && strip_suffix(text, ">")) argument.param.optional = true;
  if (text == "at::OptionalIntArrayRef") {
    argument.param.optional = true;
    text = "at::IntArrayRef";
  }
  if (strip_prefix(text, "::std::array<bool,") && strip_suffix(text, ">")) {
    argument.length = integer(text);
    text = "::std::array<bool>";
  }
  argument.device_index = text == "at::DeviceIndex";
  argument.param.type = &types.declared_as(text);
  return argument;
}

Argument parse_argument(const YAML::Node& node, const Spec& spec) {
  const std::string name = identifier(text_field(node, "name"));
  return within(fmt::format("argument '{}'", name), [&] {
    Argument argument = parse_type(text_field(node, "type"), *spec.types);
    if (argument.param.type->letter == 0) throw Error("the type {} has no letter", argument.param.type->name);
    argument.param.name = name;
    argument.is_out = flag_field(node, "output");
    if (const auto size = optional_text(node, "size")) {
      constexpr int64_t kLongestFixedList = 64;
      const int64_t length = integer(*size);
      if (length < 1 || length > kLongestFixedList) throw Error("'size' is {}", length);
      argument.length = length;
    }
    if (const auto text = optional_text(node, "default")) {
      argument.default_value = within("default", [&] { return parse_default(*text, argument, spec.enums); });
    }
    return argument;
  });
}

Result parse_result(const YAML::Node& node, const Spec& spec) {
  const std::string name = identifier(text_field(node, "name"));
  return within(fmt::format("result '{}'", name), [&] {
    const Type* type = parse_type(text_field(node, "type"), *spec.types).param.type;
    if (type->cpp_owned.empty()) throw Error("the type {} cannot be a result", type->name);
    return Result{name, type};
  });
}

// The schema has four arguments, dtype, layout, device and pin_memory, where the declaration has the options.
size_t take_options(Operator& op, std::span<const SchemaItem> items) {
  constexpr size_t kFields = 4;
  if (items.size() < kFields || items[1].name != "layout" || items[2].name != "device" ||
      items[3].name != "pin_memory") {
    throw Error("the schema lacks the four arguments that make up the options");
  }
  if (op.results.size() != 1 || op.results[0].type->name != "tensor") {
    throw Error("an operator with options must give one tensor, for requires_grad to apply to");
  }
  op.default_unpinned = items[3].default_text == "False";
  return kFields;
}

void apply_schema(Operator& op, const Schema& schema) {
  const auto find = [&](std::string_view name) {
    return std::ranges::find_if(op.arguments, [&](const Argument& a) { return a.param.name == name; });
  };
  for (std::span<const SchemaItem> items = schema.arguments; !items.empty();) {
    const SchemaItem& item = items.front();
    auto argument = find(item.name);
    if (argument == op.arguments.end() && item.name == "dtype") argument = find("options");
    if (argument == op.arguments.end()) throw Error("the schema's argument '{}' is not declared", item.name);
    argument->symbolic = item.type.starts_with("SymInt");
    argument->schema_type = item.type;
    argument->keyword_only = item.keyword_only;
    argument->alias = item.alias;
    argument->param.is_mutable = item.alias.find('!') != std::string::npos;
    op.call_order.push_back(argument - op.arguments.begin());
    items = items.subspan(argument->param.type->name == "options" ? take_options(op, items) : 1);
  }
  if (op.call_order.size() != op.arguments.size() || schema.results.size() != op.results.size()) {
    throw Error("the arguments or results are not those of the schema '{}'", op.schema);
  }
  for (const SchemaItem& result : schema.results) op.result_aliases.push_back(result.alias);
}

void link(Operator& op, const EntryPoints& libtorch) {
  const auto entry = libtorch.find(op.target);
  if (entry == libtorch.end()) throw Error("LibTorch has no {}: {}", op.target, kOtherVersion);
  if (entry->second.schema != op.schema) {
    throw Error("declared as '{}', but LibTorch has '{}': {}", op.schema, entry->second.schema, kOtherVersion);
  }
  op.header = entry->second.header;
  op.cpp_name = entry->second.cpp_name;
}

Operator parse_operator(const YAML::Node& node, const EntryPoints& libtorch, const Spec& spec) {
  Operator op;
  op.stem = identifier(text_field(node, "name"));
  op.schema = text_field(node, "schema_string");
  const Schema schema = parse_schema(op.schema);
  op.target = schema.target;
  op.python_module = optional_text(node, "python_module").value_or("");
  link(op, libtorch);
  for (const YAML::Node& entry : list_field(node, "arguments")) {
    op.arguments.push_back(parse_argument(entry, spec));
    if (op.arguments.back().param.type->name != "options") continue;
    const std::string dtype = optional_text(entry, "default").value_or("{}");
    if (dtype != "{}") op.default_dtype = parse_enumerator(dtype, "dtype", spec.enums);
  }
  for (const YAML::Node& entry : list_field(node, "returns")) {
    op.results.push_back(parse_result(entry, spec));
    op.returns_const_reference = op.results.size() == 1 && text_field(entry, "type") == "const at::Tensor &";
  }
  for (const YAML::Node& entry : list_field(node, "method_of")) {
    op.is_function |= entry.Scalar() == "namespace";
    op.is_method |= entry.Scalar() == "Tensor";
  }
  if (!op.is_function && !op.is_method) throw Error("'method_of' has neither 'namespace' nor 'Tensor'");
  if (op.is_method && std::ranges::none_of(op.arguments, [](const Argument& argument) {
        return argument.param.name == "self" && argument.param.type->name == "tensor";
      })) {
    throw Error("a method needs a tensor called self");
  }
  apply_schema(op, schema);
  return op;
}

// A file that is cut between two lines is still YAML, but its last entry lacks keys that the first has.
void check_last_is_whole(const YAML::Node& list) {
  const YAML::Node last = list[list.size() - 1];
  if (!list[0].IsMap()) return;
  for (const auto& entry : list[0]) {
    const std::string key = entry.first.Scalar();
    if (!last.IsMap() || !last[key] || last[key].IsNull() != entry.second.IsNull()) {
      throw Error("declaration {}: '{}' is missing; the file is cut short", describe_entry(last), key);
    }
  }
}

}  // namespace

std::vector<Operator> parse_declarations(const std::filesystem::path& path, const EntryPoints& libtorch,
                                         const Spec& spec) {
  return within(path.string(), [&] {
    const YAML::Node list = load_list(path);
    if (list.size() == 0) throw Error("the list of declarations is empty");
    check_last_is_whole(list);
    std::vector<Operator> operators;
    std::set<std::string> seen;
    for (const YAML::Node& node : list) {
      within("declaration " + describe_entry(node), [&] {
        operators.push_back(parse_operator(node, libtorch, spec));
        if (!seen.insert(operators.back().target).second) {
          throw Error("{} is declared twice", operators.back().target);
        }
      });
    }
    for (const auto& entry : libtorch) {
      if (seen.contains(entry.first)) continue;
      throw Error(
          "{} of LibTorch's operators are not declared, {} among them: either the file is cut short "
          "after '{}', or {}",
          libtorch.size() - seen.size(), entry.first, operators.back().stem, kOtherVersion);
    }
    return operators;
  });
}

}  // namespace capigen
