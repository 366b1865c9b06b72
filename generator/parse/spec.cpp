#include "parse/spec.h"

#include <algorithm>
#include <map>
#include <set>

#include "parse/functions.h"
#include "parse/libtorch_ffi.h"
#include "parse/python.h"
#include "parse/yaml_fields.h"
#include "support/error.h"
#include "support/files.h"
#include "support/text.h"

namespace capigen {
namespace {

// Programs built against an earlier release keep working, so this stays at 1.
constexpr int kAbiVersion = 1;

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

// A managed handle's slot has 8 bits for its kind.
constexpr size_t kMostKinds = 256;

ObjectKind parse_object(const YAML::Node& node) {
  ObjectKind kind;
  kind.name = identifier(text_field(node, "name"));
  kind.doc = text_field(node, "doc");
  kind.libtorch_class = optional_text(node, "libtorch").value_or("");
  if (kind.libtorch_class.empty()) {
    allow_only(node, {"name", "doc", "header"});
    kind.header = text_field(node, "header");
    return kind;
  }
  allow_only(node, {"name", "doc", "libtorch", "letter", "by_value"});
  const std::string letter = identifier(text_field(node, "letter"));
  if (letter.size() != 1) throw Error("'letter' is '{}', not one letter", letter);
  kind.letter = letter.front();
  kind.by_value = flag_field(node, "by_value");
  return kind;
}

void parse_objects(const std::filesystem::path& path, Spec& spec) {
  for_each_entry(path, "name", [&](const YAML::Node& node) {
    if (spec.objects.size() == kMostKinds) throw Error("the handle table has room for {} kinds", kMostKinds);
    spec.objects.push_back(parse_object(node));
  });
  spec.types = within(path.string(), [&] { return std::make_unique<TypeTable>(spec.objects); });
}

Check parse_check(std::string_view text) {
  const size_t open = text.find('(');
  if (open == std::string_view::npos) {
    if (text.find_first_of("-0123456789") == 0) return {Check::Form::Integer, std::to_string(integer(text))};
    return {Check::Form::Argument, identifier(text)};
  }
  Check call{Check::Form::Call, identifier(text.substr(0, open))};
  text.remove_prefix(open);
  for (const std::string_view piece : split_list(take_parenthesized(text)))
    call.arguments.push_back(parse_check(piece));
  if (!text.empty()) throw Error("unexpected '{}' after the call of '{}'", text, call.text);
  return call;
}

Override parse_override(const YAML::Node& node) {
  allow_only(node, {"operators", "writes", "runs_autograd", "checks", "reason"});
  Override entry{texts_field(node, "operators"), texts_field(node, "writes"), flag_field(node, "runs_autograd")};
  if (entry.operators.empty()) throw Error("the list 'operators' is missing");
  for (const std::string& text : texts_field(node, "checks")) {
    entry.checks.push_back(parse_check(trim(text)));
    if (entry.checks.back().form != Check::Form::Call) throw Error("the check '{}' is not a call", text);
  }
  if (entry.writes.empty() && !entry.runs_autograd && entry.checks.empty()) throw Error("it overrides nothing");
  if (trim(text_field(node, "reason")).empty()) throw Error("'reason' is empty");
  return entry;
}

std::string parse_version(const std::filesystem::path& path) {
  return within(path.string(), [&] {
    std::string version(trim(read_text(path)));
    version_numbers(version);
    return version;
  });
}

}  // namespace

Spec parse_spec(const std::filesystem::path& folder) {
  Spec spec;
  spec.version = parse_version(folder / "version.txt");
  spec.abi_version = kAbiVersion;
  parse_objects(folder / "objects.yaml", spec);
  for_each_entry(folder / "enums.yaml", "name", [&](const auto& node) { spec.enums.push_back(parse_enum(node)); });
  for_each_entry(folder / "structs.yaml", "name",
                 [&](const auto& node) { spec.structs.push_back(parse_struct(node, spec)); });

  for_each_entry(folder / "overrides.yaml", "operators",
                 [&](const auto& node) { spec.overrides.push_back(parse_override(node)); });
  spec.python = parse_python_facts(folder / "python.yaml");
  spec.functions = parse_functions(folder, spec);
  spec.ffi_modules = parse_ffi_modules(folder / "libtorch-ffi");
  return spec;
}

}  // namespace capigen
