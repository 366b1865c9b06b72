// Each function takes the boxed arguments that its checks read, so that the wrappers and operator_call can share
// it.
#include "emit/emit.h"
#include "support/error.h"
#include "support/text.h"

namespace capigen {
namespace {

// An argument gets a prefix, since it may have the name of a function, as `size` does.
std::string check_in_cpp(const Check& check) {
  if (check.form == Check::Form::Integer) return check.text;
  if (check.form == Check::Form::Argument) return "a_" + check.text;
  std::vector<std::string> arguments;
  arguments.reserve(check.arguments.size());
  for (const Check& argument : check.arguments) arguments.push_back(check_in_cpp(argument));
  return fmt::format("{}({})", check.text, join(arguments));
}

// Of the options, a check sees only the dtype.
std::string name_in_schema(const Argument& argument) {
  return argument.param.type->name == "options" ? "dtype" : argument.param.name;
}

std::string check_function(const Function& function) {
  const Operator& op = *function.op;
  std::string body;
  size_t place = 0;
  for (const size_t i : function.precondition.reads) {
    body += fmt::format("  const Argument a_{0}{{\"{0}\", given[{1}]}};\n", op.arguments[i].param.name, place++);
  }
  for (const Check& check : function.precondition.checks) body += fmt::format("  {};\n", check_in_cpp(check));
  return fmt::format("// {}\nvoid check_{}(Boxed given) {{\n  const runtime::OutsideTransforms plain;\n{}}}\n\n",
                     op.schema, op.cpp_name, body);
}

std::string check_row(const Function& function) {
  std::vector<std::string> names;
  names.reserve(function.precondition.reads.size());
  for (const size_t i : function.precondition.reads)
    names.push_back(quote(name_in_schema(function.op->arguments[i])));
  return fmt::format("    {{{}, check_{}, {{{}}}}},\n", quote(function.target), function.op->cpp_name, join(names));
}

}  // namespace

Files emit_preconditions(const Model& model) {
  std::map<std::string, const Function*> by_target;
  for (const Function& function : model.functions) {
    if (!function.precondition.checks.empty()) by_target.emplace(function.target, &function);
  }
  std::string functions;
  std::string rows;
  for (const auto& entry : by_target) {
    functions += check_function(*entry.second);
    rows += check_row(*entry.second);
  }
  return {{"generated/preconditions.cpp",
           fmt::format("{}#include \"checks/checks.h\"\n#include \"checks/preconditions.h\"\n\n"
                       "namespace capi::checks {{\n\n{}std::span<const Precondition> preconditions() {{\n"
                       "  static constexpr std::array<Precondition, {}> kByName = {{{{\n{}  }}}};\n"
                       "  return kByName;\n}}\n\n}}  // namespace capi::checks\n",
                       kBanner, functions, by_target.size(), rows)}};
}

}  // namespace capigen
