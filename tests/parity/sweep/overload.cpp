#include "parity/sweep/overload.h"

#include <algorithm>
#include <map>

#include "support/manifest.h"

namespace {

std::string type_name(const c10::TypePtr& type) {
  using Kind = c10::TypeKind;
  static const std::map<Kind, std::string> names = {{Kind::TensorType, "tensor"},
                                                    {Kind::IntType, "int"},
                                                    {Kind::SymIntType, "int"},
                                                    {Kind::FloatType, "double"},
                                                    {Kind::BoolType, "bool"},
                                                    {Kind::SymBoolType, "bool"},
                                                    {Kind::NumberType, "scalar"},
                                                    {Kind::StringType, "string"},
                                                    {Kind::ScalarTypeType, "dtype"},
                                                    {Kind::LayoutType, "layout"},
                                                    {Kind::MemoryFormatType, "memory_format"},
                                                    {Kind::QSchemeType, "qscheme"},
                                                    {Kind::DeviceObjType, "device"},
                                                    {Kind::StreamObjType, "stream"},
                                                    {Kind::GeneratorType, "generator"},
                                                    {Kind::StorageType, "storage"}};
  if (type->kind() == Kind::OptionalType) return "optional_" + type_name(type->containedType(0));
  if (type->kind() == Kind::ListType) return type_name(type->containedType(0)) + "_list";
  return names.contains(type->kind()) ? names.at(type->kind()) : type->str();
}

bool begins_options(c10::ArrayRef<c10::Argument> rest) {
  return rest.size() >= 4 && rest[0].kwarg_only() && rest[0].name() == "dtype" && rest[1].name() == "layout" &&
         rest[2].name() == "device" && rest[3].name() == "pin_memory";
}

}  // namespace

Overload overload_of(const c10::OperatorHandle& handle, bool as_method) {
  Overload overload{handle, {}, {}};
  const c10::ArrayRef<c10::Argument> arguments = handle.schema().arguments();
  for (size_t i = 0; i < arguments.size(); ++i) {
    const c10::Argument& argument = arguments[i];
    if (begins_options(arguments.slice(i))) {
      overload.slots.push_back({.name = "options", .type = "options", .index = i});
      i += 3;
      continue;
    }
    const bool optional = argument.real_type()->kind() == c10::TypeKind::OptionalType;
    overload.slots.push_back({argument.name(),
                              type_name(optional ? argument.real_type()->containedType(0) : argument.real_type()),
                              optional, argument.alias_info() != nullptr && argument.alias_info()->isWrite(),
                              argument.is_out(), i, argument.N().value_or(0)});
  }
  std::ranges::stable_partition(overload.slots,
                                [&](const Slot& s) { return as_method ? s.name == "self" : s.is_out; });
  for (const c10::Argument& result : handle.schema().returns()) {
    overload.result_types.push_back(type_name(result.real_type()));
  }
  return overload;
}

Overload overload_of(const nlohmann::json& function) {
  const std::string name = function.at("operator");
  const std::string overload = function.at("overload");
  return overload_of(c10::Dispatcher::singleton().findSchemaOrThrow(name.c_str(), overload.c_str()),
                     function.at("method"));
}

Values Overload::stack_for(const Values& params) const {
  const auto& arguments = schema().arguments();
  Values stack(arguments.size());
  for (size_t i = 0; i < slots.size(); ++i) {
    const Slot& slot = slots[i];
    if (slot.type == "options") {
      for (size_t field = 0; field < 4; ++field) {
        const c10::IValue given =
            i < params.size() && params[i].isTuple() ? params[i].toTupleRef().elements()[field] : c10::IValue();
        stack[slot.index + field] =
            given.isNone() ? arguments[slot.index + field].default_value().value_or(given) : given;
      }
    } else if (i < params.size()) {
      stack[slot.index] = params[i];
    } else if (const auto& fallback = arguments[slot.index].default_value()) {
      // The schema parser keeps `float p=2` as an integer.
      stack[slot.index] =
          slot.type == "double" && fallback->isInt() ? c10::IValue(fallback->toScalar().toDouble()) : *fallback;
    } else {
      throw std::logic_error("'" + slot.name + "' is left out, but the schema has no default for it");
    }
  }
  return stack;
}

std::vector<const nlohmann::json*> available_operators() {
  std::vector<const nlohmann::json*> functions;
  for (const auto& function : manifest().at("functions")) {
    if (function.contains("schema") && function.at("available") == true) functions.push_back(&function);
  }
  return functions;
}

std::string as_schema_sees(const std::string& manifest_type) {
  return manifest_type.starts_with("dimname") ? "string" + manifest_type.substr(7) : manifest_type;
}
