#include "model/c_syntax.h"

#include <algorithm>
#include <set>

#include "support/error.h"
#include "support/text.h"

namespace capigen {
namespace {

std::string_view letter_of(Layer layer) { return layer == Layer::Managed ? "m" : "u"; }

std::string pointer_to(const std::string& type) { return type + (type.ends_with('*') ? "*" : " *"); }

std::string pointer_to_const(const std::string& type) {
  return type.ends_with('*') ? "const " + type + "const *" : "const " + type + " *";
}

std::string declare(const std::string& type, const std::string& name) {
  return type + (type.ends_with('*') ? "" : " ") + name;
}

// The names in these groups are suffixes to the parameter's own.
CGroup argument_form(const Type& type, bool optional, Layer layer) {
  const std::string c = c_value_type(type, layer);
  switch (type.shape) {
    case Shape::Value: return {{optional ? pointer_to_const(c) : c, ""}};
    case Shape::Struct: return {{pointer_to_const(c), ""}};
    case Shape::String: return {{"const " + c, ""}};
    case Shape::List: return {{pointer_to_const(c), ""}, {"int64_t", "_count"}};
    case Shape::Bytes: return {{c, ""}, {"int64_t", "_size"}};
    case Shape::Deleter: return {{"void *", "_context"}, {c, ""}};
    case Shape::Callback: return {{c, ""}, {"void *", "_context"}, {"capi_destructor", "_destructor"}};
    default: return {{c, ""}};
  }
}

CGroup result_form(const Type& type, Layer layer) {
  const std::string c = c_value_type(type, layer);
  switch (type.shape) {
    case Shape::List: return {{pointer_to(pointer_to(c)), ""}, {"int64_t *", "_count"}};
    case Shape::Bytes: return {{"void **", ""}, {"int64_t *", "_size"}};
    default: return {{pointer_to(c), ""}};
  }
}

// Keywords of C and C++, macros that compilers and standard headers define, and the wrappers' own locals.
bool is_reserved(const std::string& name) {
  static const std::set<std::string_view> reserved = {
      "and",      "asm",      "auto",      "bool",     "break",    "case",      "catch",    "char",    "class",
      "compl",    "concept",  "const",     "continue", "default",  "delete",    "do",       "double",  "else",
      "enum",     "explicit", "export",    "extern",   "false",    "float",     "for",      "friend",  "goto",
      "if",       "inline",   "int",       "long",     "mutable",  "namespace", "new",      "not",     "operator",
      "or",       "private",  "protected", "public",   "register", "requires",  "restrict", "return",  "short",
      "signed",   "sizeof",   "static",    "struct",   "switch",   "template",  "this",     "throw",   "true",
      "try",      "typedef",  "typename",  "typeof",   "union",    "unsigned",  "using",    "virtual", "void",
      "volatile", "while",    "xor",       "I",        "complex",  "errno",     "linux",    "unix",    "call",
      "function", "given",    "guard",     "store"};
  return reserved.contains(name);
}

CGroup with_names(CGroup group, std::string name, std::string_view on_clash, std::set<std::string>& taken) {
  if (is_reserved(name)) name += '_';
  while (std::ranges::any_of(group, [&](const CParam& p) { return taken.contains(name + p.name); })) {
    name += on_clash;
  }
  for (CParam& param : group) taken.insert(param.name.insert(0, name));
  return group;
}

template <class Show>
std::vector<std::string> show_all(const CSignature& signature, Show show) {
  std::vector<std::string> pieces;
  for (const auto* groups : {&signature.params, &signature.results}) {
    for (const CGroup& group : *groups) {
      for (const CParam& param : group) pieces.push_back(show(param));
    }
  }
  return pieces;
}

std::vector<Layer> layers_of(const Function& function) {
  return function.hand_written ? function.hand_written->layers : std::vector(kLayers.begin(), kLayers.end());
}

}  // namespace

std::string_view layer_name(Layer layer) { return layer == Layer::Managed ? "managed" : "unmanaged"; }

std::vector<std::string> CSignature::declarations() const {
  return show_all(*this, [](const CParam& param) { return declare(param.type, param.name); });
}

std::vector<std::string> CSignature::names() const {
  return show_all(*this, [](const CParam& param) { return param.name; });
}

CSignature c_signature(const Signature& signature, Layer layer) {
  CSignature c;
  std::set<std::string> taken;
  for (const Param& param : signature.params) {
    c.params.push_back(with_names(argument_form(*param.type, param.optional, layer), param.name, "_", taken));
  }
  for (const Result& result : signature.results) {
    c.results.push_back(with_names(result_form(*result.type, layer), result.name, "_result", taken));
  }
  return c;
}

std::string names_of(const CGroup& group) { return join(CSignature{{group}, {}}.names()); }

std::string c_value_type(const Type& type, Layer layer) {
  return fmt::format(fmt::runtime(type.c), letter_of(layer));
}

std::string c_forms(const Type& type) {
  std::vector<std::string> forms;
  for (const CGroup& group : {argument_form(type, false, Layer::Managed), argument_form(type, true, Layer::Managed),
                              result_form(type, Layer::Managed)}) {
    forms.push_back("(" + join(show_all({{group}, {}}, [](const CParam& param) { return param.type; })) + ")");
  }
  return join(forms, " ");
}

bool is_shared(const Function& function) { return layers_of(function).empty(); }

bool in_layer(const Function& function, Layer layer) {
  const std::vector<Layer> layers = layers_of(function);
  return std::ranges::find(layers, layer) != layers.end();
}

std::string symbol(const Function& function, Layer layer) {
  return symbols_of(function.name, is_shared(function) ? std::vector<Layer>{} : std::vector{layer}).front();
}

std::vector<std::string> symbols_of(const std::string& name, const std::vector<Layer>& layers) {
  if (layers.empty()) return {"capi_" + name};
  std::vector<std::string> symbols;
  symbols.reserve(layers.size());
  for (const Layer layer : layers) symbols.push_back(fmt::format("capi_{}_{}", letter_of(layer), name));
  return symbols;
}

std::vector<std::string> exported_symbols(const Function& function) {
  std::vector<std::string> symbols = symbols_of(function.name, layers_of(function));
  if (function.kind == Kind::Function) symbols.push_back(function.name);
  return symbols;
}

std::string prototype(const Function& function, Layer layer) {
  const std::string params = join(c_signature(function.signature, layer).declarations());
  return declare(argument_form(*function.signature.returns, false, layer).front().type,
                 fmt::format("{}({})", symbol(function, layer), params.empty() ? "void" : params));
}

}  // namespace capigen
