#include "emit/describe.h"

#include "model/defaults.h"
#include "support/error.h"
#include "support/text.h"

namespace capigen {

std::string schema_of(const Function& function) {
  if (function.op) return function.op->schema;
  std::vector<std::string> params;
  params.reserve(function.signature.params.size());
  for (const Param& param : function.signature.params) {
    params.push_back(fmt::format("{}{} {}", param.type->schema, param.optional ? "?" : "", param.name));
  }
  std::vector<std::string> results;
  results.reserve(function.signature.results.size());
  for (const Result& result : function.signature.results) results.emplace_back(result.type->schema);
  return fmt::format("{}({}) -> ({})", function.target, join(params), join(results));
}

std::vector<std::string> describe(const Function& function, const Model& model) {
  if (function.hand_written) {
    std::vector<std::string> defaults;
    for (const Argument& argument : function.hand_written->arguments) {
      if (argument.default_value && !std::holds_alternative<None>(*argument.default_value))
        defaults.push_back(argument.param.name + "=" + show_default(*argument.default_value));
    }
    if (defaults.empty()) return {function.hand_written->doc};
    return {function.hand_written->doc, "Defaults: " + join(defaults) + "."};
  }
  std::vector<std::string> paragraphs = {schema_of(function)};
  if (!function.op) {
    paragraphs.push_back(
        fmt::format("Not in LibTorch {}: it returns an unsupported error.", model.libtorch_version));
  }
  std::vector<std::string> filled;
  for (const Argument* argument : omitted_arguments(function)) {
    filled.push_back(argument->param.name + "=" + show_default(argument->default_value.value_or(None{})));
  }
  if (!filled.empty()) paragraphs.push_back("Fills in " + join(filled) + ".");
  return paragraphs;
}

}  // namespace capigen
