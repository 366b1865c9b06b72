// For each file of spec/runtime, a header that declares the C++ functions that src/runtime must define; and
// the unmanaged wrappers that call them. For each topic, also the definitions for a build that leaves it out.
#include "emit/c_declarations.h"
#include "emit/conversions.h"
#include "emit/emit.h"
#include "support/error.h"
#include "support/text.h"

namespace capigen {
namespace {

std::string cpp_param(const Param& param) {
  std::string_view type = param.type->cpp;
  // An owner can be empty, and needs no std::optional around it.
  const bool owns = param.type->shape == Shape::Deleter || param.type->shape == Shape::Consumed;
  if (!param.optional || owns) return fmt::format("{} {}", type, param.name);
  const bool by_reference = strip_prefix(type, "const ") && strip_suffix(type, "&");
  return by_reference ? fmt::format("const std::optional<{}>& {}", type, param.name)
                      : fmt::format("std::optional<{}> {}", type, param.name);
}

std::string cpp_prototype(const Function& function) {
  std::vector<std::string> params;
  params.reserve(function.signature.params.size());
  for (const Param& param : function.signature.params) params.push_back(cpp_param(param));
  std::vector<std::string> results;
  results.reserve(function.signature.results.size());
  for (const Result& result : function.signature.results) results.emplace_back(result.type->cpp_owned);
  std::string result = results.empty() ? "void" : join(results);
  if (results.size() > 1) result = "std::tuple<" + result + ">";
  return fmt::format("{} {}({})", result, function.name, join(params));
}

// What the host hands over is taken before anything can fail, so that its destructor runs whatever happens. Adds
// that statement to `owned`, and gives the argument for the call; nothing for a parameter that is only borrowed.
std::optional<std::string> take_over(const Param& param, const CGroup& c, std::string& owned) {
  const Type& type = *param.type;
  std::string moved = fmt::format("std::move(own_{})", param.name);
  const auto own = [&](std::string_view owner, const CGroup& from) {
    owned += fmt::format("  runtime::{} own_{}({});\n", owner, param.name, names_of(from));
  };
  switch (type.shape) {
    case Shape::Deleter: own(type.cpp, c); return moved;
    case Shape::Consumed:
      own(type.cpp, c);
      return param.optional ? moved : fmt::format("unless_null({}, \"{}\")", moved, param.name);
    case Shape::Callback:
      own("HostContext", {c[1], c[2]});
      return fmt::format("to_{}({}, {}, \"{}\")", type.name, c[0].name, moved, param.name);
    default: return std::nullopt;
  }
}

std::string runtime_wrapper(const Function& function) {
  const CSignature c = c_signature(function.signature, Layer::Unmanaged);
  std::string owned;
  std::vector<std::string> values;
  for (size_t i = 0; i < c.params.size(); ++i) {
    Argument argument;
    argument.param = function.signature.params[i];
    values.push_back(take_over(argument.param, c.params[i], owned).value_or(from_c(argument, c.params[i])));
  }
  return fmt::format(
      "{} {{\n{}  return guard(\"{}\", [&] {{\n    {}\n  }});\n}}\n\n", prototype(function, Layer::Unmanaged),
      owned, function.name,
      store_results(fmt::format("runtime::{}({})", function.hand_written->cpp_name, join(values)), c));
}

}  // namespace

Files emit_runtime(const Model& model) {
  std::map<std::string, std::string> declarations;
  std::map<std::string, std::string> stand_ins;
  std::string wrappers;
  for (const Function& function : model.functions) {
    if (function.kind != Kind::Runtime) continue;
    wrappers += runtime_wrapper(function);
    const HandWritten& declared = *function.hand_written;
    if (declared.cpp_name != function.name) continue;
    declarations[fmt::format("declared/{}/{}.h", declared.topic, declared.group)] +=
        fmt::format("{}{};\n\n", c_comment({declared.doc}), cpp_prototype(function));
    stand_ins[declared.topic] += fmt::format("{} {{ throw Unsupported(kWhy); }}\n", cpp_prototype(function));
  }
  Files files;
  std::vector<std::string> includes = {"capi/runtime.h", "object_arguments.h", "unmanaged/runtime_wrapper.h"};
  for (const auto& [header, text] : declarations) {
    includes.push_back(header);
    files["generated/" + header] = fmt::format(
        "{}#pragma once\n\n#include \"runtime/base/types.h\"\n\nnamespace capi::runtime {{\n\n{}}}  // namespace "
        "capi::runtime\n",
        kBanner, text);
  }
  for (const auto& [topic, text] : stand_ins) {
    files[fmt::format("generated/without/{}.cpp", topic)] = fmt::format(
        "{}#include \"object_arguments.h\"\n#include \"runtime/base/refusals.h\"\n\n"
        "#pragma GCC diagnostic ignored \"-Wunused-parameter\"\n\nnamespace capi::runtime {{\n\n"
        "constexpr const char* kWhy = \"this library was built without {}\";\n\n{}\n}}  // namespace "
        "capi::runtime\n",
        kBanner, topic, text);
  }
  files["generated/unmanaged_runtime.cpp"] = wrapper_file(includes, wrappers);
  return files;
}

}  // namespace capigen
