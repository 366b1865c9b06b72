#include "model/python.h"

#include <fnmatch.h>

#include <algorithm>
#include <map>
#include <set>

#include "model/defaults.h"
#include "support/error.h"
#include "support/text.h"

namespace capigen {
namespace {

bool fits_any(const std::vector<std::string>& patterns, const std::string& name) {
  return std::ranges::any_of(
      patterns, [&](const std::string& pattern) { return fnmatch(pattern.c_str(), name.c_str(), 0) == 0; });
}

// "aten::sort.values" gives "sort".
std::string bare_name(const std::string& target) { return operator_of(target.substr(target.rfind(':') + 1)); }

PythonName python_name(const Function& function, const PythonFacts& facts) {
  const std::string bare = bare_name(function.target);
  const std::string module = function.op ? function.op->python_module : "";
  std::string_view last = bare;
  std::string name;
  if (function.kind == Kind::Method) {
    name = "torch.Tensor." + bare;
  } else if (module.empty()) {
    name = "torch." + bare;
  } else if (module == "nn") {
    name = "torch.nn.functional." + bare;
  } else {
    strip_prefix(last, module + "_");
    name = fmt::format("torch.{}.{}", module, last);
  }
  if (facts.renamed.contains(name)) return {facts.renamed.at(name), function.available()};
  const bool is_private = last.starts_with('_') && !last.ends_with("__");
  const bool is_absent = fits_any(facts.absent, name) && !fits_any(facts.present, name);
  return {name, function.available() && !is_private && !is_absent};
}

// The arguments of one of Python's signatures. An overload with out arguments shares it with the one without.
using Inputs = std::vector<const Argument*>;

Inputs inputs_of(const Function& function) {
  Inputs inputs;
  for (const size_t index : function.op->call_order) {
    const Argument& argument = function.op->arguments[index];
    if (argument.is_out || argument.param.type->name == "options") continue;
    if (function.kind != Kind::Method || argument.param.name != "self") inputs.push_back(&argument);
  }
  return inputs;
}

// PyTorch begins with the signatures in alphabetical order, and writes their types in C++.
std::string spelled(const Argument& argument) {
  static const std::map<std::string, std::string> names = {
      {"int", "int64_t"},        {"float", "double"},           {"str", "c10::string_view"},
      {"int[", "IntArrayRef"},   {"SymInt[", "SymIntArrayRef"}, {"float[", "ArrayRef<double>"},
      {"Tensor[", "TensorList"}, {"Scalar[", "ScalarList"},     {"Dimname[", "DimnameList"},
      {"Tensor?[", "c10::List"}, {"bool[", "::std::array"}};
  std::string_view type = argument.schema_type;
  const bool is_optional = strip_suffix(type, "?");
  const size_t open = type.find('[');
  const std::string head(type.substr(0, open == std::string_view::npos ? open : open + 1));
  const bool has_length = open != std::string_view::npos && !type.ends_with("[]");
  return fmt::format("{}{}{} {}{}", names.contains(head) ? names.at(head) : head,
                     has_length ? type.substr(open) : "", is_optional ? "?" : "",
                     argument.param.name == "self" ? "input" : argument.param.name,
                     argument.default_value ? "=" + show_default(*argument.default_value) : "");
}

std::string spelled(const Inputs& inputs) {
  std::vector<std::string> pieces;
  for (const Argument* argument : inputs) {
    if (argument->keyword_only && std::ranges::count(pieces, "*") == 0) pieces.emplace_back("*");
    pieces.push_back(spelled(*argument));
  }
  return join(pieces);
}

// Whether a value that is meant for the type `other` might also pass for `type`.
bool yields_to(const std::string& type, const std::string& other) {
  static const std::set<std::pair<std::string, std::string>> pairs = {
      {"Scalar", "Tensor"}, {"Scalar?", "Tensor?"}, {"int", "Tensor"},    {"SymInt", "Tensor"},
      {"int[]", "int"},     {"int[]", "int?"},      {"SymInt[]", "int[]"}};
  const auto has = [](const std::string& text, const char* part) { return text.find(part) != std::string::npos; };
  return pairs.contains({type, other}) || (has(type, "Dimname") && !has(other, "Dimname")) ||
         (type == "Tensor[]" && has(other, "[]"));
}

bool comes_after(const Inputs& a, const Inputs& b) {
  const auto same = [](const Argument* x, const Argument* y) { return x->schema_type == y->schema_type; };
  return !std::ranges::equal(a, b, same) && std::ranges::equal(a, b, [&](const Argument* x, const Argument* y) {
    return same(x, y) || yields_to(x->schema_type, y->schema_type);
  });
}

// The signatures keep their order, but each waits in a queue until all that it yields to have been placed.
std::vector<std::string> in_pythons_order(const std::map<std::string, Inputs>& signatures) {
  std::vector<std::string> order;
  std::set<std::string> passed;
  const auto place_those_ready = [&] {
    for (const auto& entry : signatures) {
      const auto holds_it_up = [&](const auto& other) {
        return !passed.contains(other.first) && comes_after(entry.second, other.second);
      };
      if (std::ranges::count(order, entry.first) == 0 && std::ranges::none_of(signatures, holds_it_up))
        order.push_back(entry.first);
    }
  };
  place_those_ready();
  while (passed.size() < order.size()) {
    passed.insert(order[passed.size()]);
    place_those_ready();
  }
  if (order.size() != signatures.size())
    throw Error("the overloads of an operator yield to each other in a circle");
  return order;
}

void rank_overloads(const std::vector<Function*>& functions) {
  // A factory's signature goes on with its options, which its out form lacks.
  const auto with_ending = [&](const Function& function) {
    const std::string text = spelled(inputs_of(function));
    const bool is_factory = std::ranges::any_of(functions, [&](const Function* other) {
      return other->op && spelled(inputs_of(*other)) == text &&
             std::ranges::any_of(other->op->arguments,
                                 [](const Argument& a) { return a.param.type->name == "options"; });
    });
    return is_factory ? text + (text.find('*') == std::string::npos ? ", *" : "") + ", ScalarType? dtype" : text;
  };
  std::map<const Operator*, std::string> texts;
  std::map<std::string, Inputs> signatures;
  for (const Function* function : functions) {
    if (!function->op || texts.contains(function->op.get())) continue;
    signatures.emplace(texts[function->op.get()] = with_ending(*function), inputs_of(*function));
  }
  const std::vector<std::string> order = in_pythons_order(signatures);
  for (Function* function : functions) {
    const auto place = function->op ? std::ranges::find(order, texts.at(function->op.get())) : order.end();
    function->python.rank = place - order.begin();
  }
}

}  // namespace

void add_python_names(std::vector<Function>& functions, const PythonFacts& facts) {
  std::map<std::string, std::vector<Function*>> by_name;
  for (Function& function : functions) {
    if (!function.is_operator()) continue;
    function.python = python_name(function, facts);
    by_name[function.python.name].push_back(&function);
  }
  for (const auto& entry : by_name) within(entry.first, [&] { rank_overloads(entry.second); });
}

std::string_view enum_behind(const Operator& op, const Argument& argument, const PythonFacts& facts) {
  if (argument.param.type->name != "int") return {};
  for (const IntegerEnum& type : facts.enums) {
    if (fits_any(type.arguments, bare_name(op.target) + ":" + argument.param.name)) return type.name;
  }
  return {};
}

bool accepts_number(const Operator& op, const Argument& argument, const PythonFacts& facts) {
  return argument.schema_type == "Tensor" && !argument.param.is_mutable &&
         fits_any(facts.accept_numbers, bare_name(op.target));
}

}  // namespace capigen
