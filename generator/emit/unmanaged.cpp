// The unmanaged wrappers of the operators, and their bare aliases. Each overload has one call site, which its
// names forward to with their own name, for messages, and with the defaults that they fill in.
#include <algorithm>
#include <set>

#include "emit/conversions.h"
#include "emit/emit.h"
#include "model/defaults.h"
#include "support/error.h"
#include "support/text.h"

namespace capigen {
namespace {

using Names = std::vector<const Function*>;

// The operator's arguments under their published names, which are the ones that messages must use.
std::vector<Argument> published_arguments(const Names& names) {
  std::vector<Argument> arguments = names.front()->op->arguments;
  for (const Function* function : names) {
    for (size_t i = 0; i < function->argument_of.size(); ++i) {
      arguments[function->argument_of[i]].param.name = function->signature.params[i].name;
    }
  }
  return arguments;
}

std::string option_fields(const Operator& op) {
  return fmt::format(
      "given.dtype{}, given.layout, given.device, given.pin_memory{}",
      op.default_dtype ? fmt::format(".value_or(at::ScalarType::{})", op.default_dtype->libtorch) : "",
      op.default_unpinned ? ".value_or(false)" : "");
}

// The statement that runs the precondition, on values converted as for reading.
std::string precondition_call(const Function& function, const std::vector<Argument>& arguments,
                              const CSignature& c) {
  std::vector<std::string> values;
  for (const size_t i : function.precondition.reads) {
    Argument argument = arguments[i];
    argument.param.is_mutable = argument.symbolic = false;
    values.push_back(fmt::format("boxed({})", from_c(argument, c.params[i])));
  }
  return fmt::format("if (checks::enabled) checks::check_{}({{{}}});\n    ", function.op->cpp_name, join(values));
}

std::string call_site(const Names& names) {
  const Operator& op = *names.front()->op;
  const std::vector<Argument> arguments = published_arguments(names);
  Signature whole{{}, op.results};
  for (const Argument& argument : arguments) whole.params.push_back(argument.param);
  const CSignature c = c_signature(whole, Layer::Unmanaged);

  std::string declaration;
  std::string prelude;
  if (!names.front()->precondition.checks.empty()) {
    declaration = fmt::format("namespace capi::checks {{ void check_{}(Boxed given); }}\n", op.cpp_name);
    prelude = precondition_call(*names.front(), arguments, c);
  }
  if (names.front()->effects.runs_autograd) prelude += "const runtime::BackwardPass pass;\n    ";
  bool has_options = false;
  std::vector<std::string> values;
  for (const size_t i : op.call_order) {
    const bool is_options = arguments[i].param.type->name == "options";
    has_options |= is_options;
    if (is_options) prelude += fmt::format("const Options given = {};\n    ", from_c(arguments[i], c.params[i]));
    values.push_back(is_options ? option_fields(op) : from_c(arguments[i], c.params[i]));
  }
  std::string call = fmt::format("at::_ops::{}::call({})", op.cpp_name, join(values));
  if (has_options && op.result_aliases.front().empty()) {
    call = fmt::format("given.finish({})", call);
  } else if (has_options) {
    prelude += "given.refuse_requires_grad();\n    ";
  }

  // Whenever such a call passes a boxed kernel, LibTorch gives back its first argument, even for resize.out.
  if (op.returns_const_reference && !arguments.empty() && arguments[0].alias == op.result_aliases[0]) {
    prelude += call + ";\n    ";
    call = fmt::format("to_tensor({}, \"{}\")", names_of(c.params[0]), arguments[0].param.name);
  }

  std::vector<std::string> params = c.declarations();
  params.insert(params.begin(), "const char* function");
  return fmt::format(
      "// {}\n{}{}static capi_error* call_{}({}) {{\n  return guard(function, [&] {{\n    {}{}\n  }});\n}}\n\n",
      op.schema, declaration, names.size() > 1 ? "[[gnu::noinline]] " : "", op.cpp_name, join(params), prelude,
      store_results(call, c));
}

// Spells a default as C arguments. What must have an address becomes a constant in `locals`.
struct DefaultInC {
  const Param* param;
  std::string* locals;

  [[nodiscard]] std::string constant(const std::string& value, std::string_view brackets = "") const {
    *locals += fmt::format("  static constexpr {} default_{}{} = {};\n",
                           c_value_type(*param->type, Layer::Unmanaged), param->name, brackets, value);
    return "default_" + param->name;
  }
  [[nodiscard]] std::string number(const std::string& value, const std::string& as_scalar) const {
    if (param->type->name == "scalar") return "&" + constant("{" + as_scalar + "}");
    return param->optional ? "&" + constant(value) : value;
  }

  std::string operator()(None /*none*/) const {
    if (param->type->shape == Shape::List) return "nullptr, CAPI_NONE";
    return param->type->shape == Shape::Enum ? "0" : "nullptr";
  }
  std::string operator()(bool value) const {
    return number(value ? "true" : "false", fmt::format("CAPI_SCALAR_BOOL, {:d}, 0, 0", value));
  }
  std::string operator()(int64_t value) const {
    const std::string text = value == INT64_MIN ? "INT64_MIN" : std::to_string(value);
    return number(text, fmt::format("CAPI_SCALAR_INT, {}, 0, 0", text));
  }
  std::string operator()(double value) const {
    return number(show_double(value), fmt::format("CAPI_SCALAR_DOUBLE, 0, {}, 0", show_double(value)));
  }
  std::string operator()(const std::string& value) const { return quote(value); }
  std::string operator()(const EnumMember& value) const { return value.constant; }
  std::string operator()(const std::vector<int64_t>& items) const {
    if (items.empty()) return "nullptr, 0";
    return fmt::format("{}, {}", constant(fmt::format("{{{}}}", fmt::join(items, ", ")), "[]"), items.size());
  }
};

// Passes a published parameter on. Where LibTorch has since made it optional, this name still refuses None.
std::string pass_on(const Function& function, size_t index, const CGroup& c, std::string& locals) {
  const Param& param = function.signature.params[index];
  if (param.optional == function.op->arguments[function.argument_of[index]].param.optional) return names_of(c);
  if (param.type->shape == Shape::Value) return "&" + names_of(c);
  locals += fmt::format("  if ({}) return missing_argument(\"{}\", \"{}\");\n",
                        param.type->shape == Shape::List ? c[1].name + " == CAPI_NONE" : "!" + c[0].name,
                        function.name, param.name);
  return names_of(c);
}

std::string forwarder(const Function& function) {
  const Operator& op = *function.op;
  const CSignature c = c_signature(function.signature, Layer::Unmanaged);
  std::string locals;
  std::vector<std::string> values(function.argument_of.size());
  for (size_t i = 0; i < values.size(); ++i)
    values[function.argument_of[i]] = pass_on(function, i, c.params[i], locals);
  for (const Argument* argument : omitted_arguments(function)) {
    values.push_back(std::visit(DefaultInC{&argument->param, &locals}, argument->default_value.value_or(None{})));
  }
  for (const CGroup& group : c.results) values.push_back(names_of(group));
  values.insert(values.begin(), quote(function.name));
  return fmt::format("{} {{\n{}  return call_{}({});\n}}\n", prototype(function, Layer::Unmanaged), locals,
                     op.cpp_name, join(values));
}

std::string unavailable(const Function& function, const Model& model) {
  std::vector<std::string> types;
  const CSignature c = c_signature(function.signature, Layer::Unmanaged);
  for (const auto* groups : {&c.params, &c.results}) {
    for (const CGroup& group : *groups) {
      for (const CParam& param : group) types.push_back(param.type);
    }
  }
  return fmt::format("capi_error* {}({}) {{\n  return unavailable_operator(\"{}\", \"{}\", {});\n}}\n",
                     symbol(function, Layer::Unmanaged), join(types), function.name, function.target,
                     quote(model.libtorch_version));
}

std::string alias(const Function& function) {
  return function.kind == Kind::Function ? fmt::format("CAPI_BARE_ALIAS({});\n\n", function.name) : "\n";
}

std::string shard_text(const Model& model, size_t shard, size_t shards) {
  std::map<std::string, Names> by_target;
  std::set<std::string> headers;
  std::string body;
  for (const Function& function : model.functions) {
    if (!function.is_operator() || shard_of(function, shards) != shard) continue;
    if (function.op) {
      by_target[function.target].push_back(&function);
      headers.insert(function.op->header);
    } else {
      body += unavailable(function, model) + alias(function);
    }
  }
  for (const auto& entry : by_target) {
    body += call_site(entry.second);
    for (const Function* function : entry.second) body += forwarder(*function) + alias(*function);
  }
  std::vector<std::string> includes = {"capi/unmanaged_operators.h", "unmanaged/wrapper.h"};
  includes.insert(includes.end(), headers.begin(), headers.end());
  return wrapper_file(includes, body);
}

}  // namespace

Files emit_unmanaged(const Model& model, size_t shards) {
  Files files;
  for (size_t shard = 0; shard < shards; ++shard) {
    files[fmt::format("generated/unmanaged_{}.cpp", shard)] = shard_text(model, shard, shards);
  }
  return files;
}

}  // namespace capigen
