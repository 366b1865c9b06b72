#include "model/signature.h"

#include <set>

#include "support/error.h"
#include "support/text.h"

namespace capigen {
namespace {

std::vector<Param> parse_params(std::string_view text, const TypeTable& types) {
  std::vector<Param> params;
  std::set<std::string> names;
  for (std::string_view piece : split_list(text)) {
    std::string_view type = take_word(piece);
    Param param;
    param.is_mutable = strip_suffix(type, "!");
    param.optional = strip_suffix(type, "?");
    param.type = &types.named(type);
    param.name = identifier(piece);
    if (!names.insert(param.name).second) throw Error("'{}' stands twice", param.name);
    params.push_back(param);
  }
  return params;
}

}  // namespace

Signature parse_signature(std::string_view text, const TypeTable& types) {
  Signature signature;
  signature.params = parse_params(take_parenthesized(text), types);
  if (!strip_prefix(text, "->")) throw Error("'->' and the results are missing");
  for (const Param& result : parse_params(take_parenthesized(text), types)) {
    if (result.is_mutable) throw Error("the result '{}' takes no '!'", result.name);
    if (result.optional && result.type->name != "tensor") {
      throw Error("the result '{}' takes no '?', since it is no tensor", result.name);
    }
    signature.results.push_back({result.name, result.type, result.optional});
  }
  signature.returns = &types.named(strip_prefix(text, "returns ") ? take_word(text) : "error");
  if (!text.empty()) throw Error("unexpected '{}' after the results", text);
  return signature;
}

std::string show_signature(const Signature& signature) {
  std::vector<std::string> params;
  params.reserve(signature.params.size());
  for (const Param& p : signature.params) {
    params.push_back(
        fmt::format("{}{}{} {}", p.type->name, p.optional ? "?" : "", p.is_mutable ? "!" : "", p.name));
  }
  std::vector<std::string> results;
  results.reserve(signature.results.size());
  for (const Result& r : signature.results) {
    results.push_back(fmt::format("{}{} {}", r.type->name, r.optional ? "?" : "", r.name));
  }
  const std::string text = fmt::format("({}) -> ({})", join(params), join(results));
  return signature.returns->name == "error" ? text : fmt::format("{} returns {}", text, signature.returns->name);
}

Signature callback_signature(const Type& type, const TypeTable& types) {
  Signature signature =
      parse_signature(type.shape == Shape::Deleter ? "() -> () returns void" : type.signature, types);
  signature.params.insert(signature.params.begin(), {"context", &types.named("pointer")});
  return signature;
}

}  // namespace capigen
