// What the hand-written C++ needs to know of spec/ and of the type table.
#include <cmath>
#include <set>

#include "emit/emit.h"
#include "model/defaults.h"
#include "support/error.h"
#include "support/text.h"

namespace capigen {
namespace {

std::string enum_pairs(const Spec& spec) {
  std::string text(kBanner);
  for (const Enum& type : spec.enums) {
    if (type.libtorch.empty()) continue;
    text += fmt::format("\nCAPI_ENUM_BEGIN({}, \"{}\")\n", type.libtorch, type.name);
    for (const EnumMember& member : type.members) {
      text += fmt::format("CAPI_ENUM_MEMBER({}, \"{}\", {})\n", member.constant, member.name, member.libtorch);
    }
    text += "CAPI_ENUM_END()\n";
  }
  return text;
}

std::string layout_checks(const Spec& spec) {
  std::string text = std::string(kBanner) + "#include \"capi/types.h\"\n\n// The manifest's figures hold.\n";
  for (const Struct& type : spec.structs) {
    text += fmt::format("static_assert(sizeof({0}) == {1} && alignof({0}) == {2});\n", type.name, type.size,
                        type.alignment);
    for (const Field& field : type.fields) {
      text += fmt::format("static_assert(offsetof({}, {}) == {});\n", type.name, field.name, field.offset);
    }
  }
  return text;
}

std::string handle_kinds(const Spec& spec) {
  std::string names;
  std::string traits;
  int kind = 0;
  for (const ObjectKind& type : spec.objects) {
    names += fmt::format("\"{}\", ", type.name);
    traits += fmt::format(
        "template <>\nstruct HandleTraits<capi_m_{0}> {{\n  using Unmanaged = capi_u_{0};\n"
        "  static constexpr uint8_t kind = {1};\n}};\n\n",
        type.name, kind++);
  }
  return fmt::format(
      "{}#pragma once\n\n#include <array>\n\n#include \"capi/types.h\"\n\nnamespace capi {{\n\n"
      "inline constexpr std::array<const char*, {}> kHandleKinds = {{{}}};\n\n"
      "template <class Managed>\nstruct HandleTraits;\n\n{}}}  // namespace capi\n",
      kBanner, kind, names, traits);
}

std::string object_classes(const Spec& spec) {
  std::string classes;
  for (const ObjectKind& kind : spec.objects) {
    if (!kind.header.empty()) classes += fmt::format("class {};  // in {}\n", camel_case(kind.name), kind.header);
  }
  return fmt::format("{}#pragma once\n\nnamespace capi::runtime {{\n\n{}\n}}  // namespace capi::runtime\n",
                     kBanner, classes);
}

// The to_<type> helper of each class of ours, which its wrappers convert a handle with.
std::string object_arguments(const Spec& spec) {
  std::set<std::string> includes = {"#include \"unmanaged/handles.h\""};
  std::string helpers;
  for (const ObjectKind& kind : spec.objects) {
    if (kind.header.empty()) continue;
    includes.insert("#include " + quote(kind.header));
    helpers +=
        fmt::format("inline constexpr auto to_{} = to_object<runtime::{}>;\n", kind.name, camel_case(kind.name));
  }
  return fmt::format("{}#pragma once\n\n{}\n\nnamespace capi {{\n\n{}\n}}  // namespace capi\n", kBanner,
                     fmt::join(includes, "\n"), helpers);
}

// The defaults that LibTorch may misread under the host's locale.
std::string fractional_defaults(const Model& model) {
  std::set<std::string> rows;
  for (const Function& function : model.functions) {
    if (!function.op) continue;
    const std::string name = operator_of(function.target);
    const std::string overload = function.target.substr(std::min(name.size() + 1, function.target.size()));
    for (const Argument& argument : function.op->arguments) {
      const double* const value = argument.default_value ? std::get_if<double>(&*argument.default_value) : nullptr;
      if (value == nullptr || *value == std::trunc(*value)) continue;
      rows.insert(fmt::format("{{{}, {}, {}, {}}},\n", quote(name), quote(overload), quote(argument.param.name),
                              show_double(*value)));
    }
  }
  return fmt::format("{}{}", kBanner, fmt::join(rows, ""));
}

}  // namespace

Files emit_core_tables(const Model& model) {
  return {{"generated/enum_pairs.inc", enum_pairs(model.spec)},
          {"generated/fractional_defaults.inc", fractional_defaults(model)},
          {"generated/layout_checks.cpp", layout_checks(model.spec)},
          {"generated/handle_kinds.h", handle_kinds(model.spec)},
          {"generated/declared/objects.h", object_classes(model.spec)},
          {"generated/object_arguments.h", object_arguments(model.spec)}};
}

}  // namespace capigen
