#include "emit/haskell_syntax.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <set>

#include "support/error.h"
#include "support/text.h"

namespace capigen {
namespace {

std::string maybe(const Type& type, bool optional, Layer layer) {
  std::string spelling = haskell_type(type, layer);
  if (!optional || !has_maybe(type)) return spelling;
  const bool atomic = spelling.starts_with('[') || spelling.find(' ') == std::string::npos;
  return atomic ? "Maybe " + spelling : "Maybe (" + spelling + ")";
}

}  // namespace

std::string haskell_name(const std::string& name) {
  static const std::set<std::string_view> keywords = {
      "case",   "class",   "data", "default", "deriving", "do",     "else",     "foreign",
      "if",     "import",  "in",   "infix",   "infixl",   "infixr", "instance", "let",
      "module", "newtype", "of",   "then",    "type",     "where"};
  if (keywords.contains(name)) return name + "'";
  return std::isupper(static_cast<unsigned char>(name.front())) != 0 ? "_" + name : name;
}

std::string haskell_type(const Type& type, Layer layer) {
  return fmt::format(fmt::runtime(type.haskell), layer == Layer::Managed ? "ForeignPtr" : "Ptr");
}

std::string haskell_signature(const Signature& signature, Layer layer) {
  std::string text;
  for (const Param& param : signature.params) text += maybe(*param.type, param.optional, layer) + " -> ";
  std::vector<std::string> results;
  results.reserve(signature.results.size() + 1);
  for (const Result& result : signature.results) results.push_back(maybe(*result.type, result.optional, layer));
  if (signature.returns->name != "error") results.push_back(haskell_type(*signature.returns, layer));
  const std::string all = join(results);
  const bool atomic = results.size() == 1 && (all.starts_with('[') || all.find(' ') == std::string::npos);
  return text + (atomic ? "IO " + all : "IO (" + all + ")");
}

std::string haskell_declaration(const Function& function, Layer layer) {
  return haskell_name(function.name) + " :: " + haskell_signature(function.signature, layer);
}

bool has_maybe(const Type& type) {
  using enum Shape;
  return std::ranges::count(std::array{Pointer, Consumed, AnyHandle, AnyForeign}, type.shape) == 0;
}

std::string haddock(std::string_view text) {
  constexpr std::string_view kMarkup = "\\/'`\"@<$#";
  std::string line = "-- | ";
  for (const char c : text) {
    if (kMarkup.find(c) != std::string_view::npos || (c == '_' && line.back() == '_')) line += '\\';
    line += c == '\n' ? ' ' : c;
  }
  return line + '\n';
}

void add_module(Files& files, const std::string& name, std::string_view pragmas, std::string_view doc,
                std::string_view text, std::string_view package) {
  std::string path = name;
  std::ranges::replace(path, '.', '/');
  files[fmt::format("share/torch_capi/{}/generated/{}.hs", package, path)] =
      fmt::format("-- Written by torch-capi-gen. Changes here are lost.\n{}\n\n{}module {}{}", pragmas,
                  haddock(doc), name, text);
}

}  // namespace capigen
