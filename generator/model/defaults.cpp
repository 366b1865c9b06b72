#include "model/defaults.h"

#include "support/error.h"
#include "support/text.h"

namespace capigen {
namespace {

struct Shown {
  std::string operator()(None /*none*/) const { return "None"; }
  std::string operator()(bool value) const { return value ? "True" : "False"; }
  std::string operator()(int64_t value) const { return std::to_string(value); }
  std::string operator()(double value) const { return show_double(value); }
  std::string operator()(const std::string& value) const { return quote(value); }
  std::string operator()(const std::vector<int64_t>& value) const {
    return fmt::format("[{}]", fmt::join(value, ", "));
  }
  std::string operator()(const EnumMember& value) const { return value.name; }
};

}  // namespace

std::string show_default(const Default& value) { return std::visit(Shown{}, value); }

std::string show_double(double value) {
  const std::string text = fmt::format("{}", value);
  return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

std::vector<const Argument*> omitted_arguments(const Function& function) {
  std::vector<const Argument*> omitted;
  for (size_t i = function.argument_of.size(); function.op && i < function.op->arguments.size(); ++i) {
    omitted.push_back(&function.op->arguments[i]);
  }
  return omitted;
}

}  // namespace capigen
