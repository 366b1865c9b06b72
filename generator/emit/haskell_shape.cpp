#include "emit/haskell_shape.h"

#include <cctype>
#include <ranges>

#include "emit/haskell_syntax.h"
#include "model/c_syntax.h"
#include "support/error.h"
#include "support/text.h"

namespace capigen {
namespace {

// A C type as a foreign import sees it. All pointers are alike there.
struct Word {
  char letter;
  std::string_view haskell;
};

Word word_of(std::string_view c_type) {
  if (c_type == "int64_t") return {'l', "Int64"};
  if (c_type == "int32_t") return {'i', "Int32"};
  if (c_type == "double") return {'d', "Double"};
  if (c_type == "bool") return {'b', "CBool"};
  if (c_type == "void") return {'v', "()"};
  return {'p', "Address"};
}

// The support modules name a type's own marshalling after it: int, scalar, tensorHook.
std::string named_after(const Type& type) {
  std::string name = camel_case(type.name);
  name.front() = static_cast<char>(std::tolower(name.front()));
  return name;
}

// For one value. `optional` adds a Maybe, to a type that has its own None in C.
std::string codec(const Type& type, bool optional = false) {
  if (optional && has_maybe(type)) {
    return fmt::format("({} {})", type.shape == Shape::Enum ? "orZero" : "orNull", codec(type));
  }
  switch (type.shape) {
    case Shape::Enum: return fmt::format("(enum {})", type.haskell);
    case Shape::String: return "string";
    case Shape::AnyHandle:
    case Shape::Handle: return "(handle layer)";
    case Shape::AnyForeign:
    case Shape::Foreign: return "(handle unmanaged)";
    case Shape::Pointer: return type.name == "void" ? "unit" : "address";
    default: return named_after(type);
  }
}

std::string item_codec(const Type& list) { return codec(*list.item, has_optional_items(list)); }

std::string argument(const Param& param) {
  const Type& type = *param.type;
  switch (type.shape) {
    case Shape::List: return (param.optional ? "maybeList " : "list ") + item_codec(type);
    case Shape::Bytes:
    case Shape::Deleter: return param.optional ? "maybe" + camel_case(type.name) : named_after(type);
    case Shape::Callback: return named_after(type) + " layer";
    case Shape::Value:
    case Shape::Struct:
      if (param.optional) return "maybeRef " + codec(type);
      return (type.shape == Shape::Struct ? "ref " : "arg ") + codec(type);
    default: return "arg " + codec(type, param.optional);
  }
}

std::string result(const Result& result) {
  switch (result.type->shape) {
    case Shape::List: return "outList " + item_codec(*result.type);
    case Shape::String: return "outString";
    case Shape::Bytes: return "outBytes";
    default: return "out " + codec(*result.type, result.optional);
  }
}

std::string ending(const Function& function) {
  const Signature& signature = function.signature;
  if (signature.returns->name != "error") return "returning " + codec(*signature.returns);
  const size_t count = signature.results.size();
  std::string text =
      count == 1 ? "into id" : fmt::format("into ({})", std::string(count == 0 ? 0 : count - 1, ','));
  for (const Result& each : signature.results) text = fmt::format("{} ({})", result(each), text);
  const char* const care = function.effects.repeatable ? "(retrying layer)" : "(polling layer)";
  return fmt::format("checked {} ({})", function.effects.constant_time ? "id" : care, text);
}

}  // namespace

HaskellShape haskell_shape(const Function& function) {
  const char* const safety = function.effects.constant_time ? "unsafe" : "safe";
  HaskellShape shape{fmt::format("{}_", safety), "", ending(function)};
  for (const Param& param : std::views::reverse(function.signature.params)) {
    shape.marshalling = fmt::format("{} ({})", argument(param), shape.marshalling);
  }

  const CSignature c = c_signature(function.signature, Layer::Unmanaged);
  std::string type;
  for (const auto* groups : {&c.params, &c.results}) {
    for (const CParam& param : std::views::join(*groups)) {
      shape.import_name += word_of(param.type).letter;
      type += fmt::format("{} -> ", word_of(param.type).haskell);
    }
  }
  const Word returned = word_of(function.signature.returns->c);
  shape.import_name += returned.letter;
  shape.import = fmt::format("foreign import ccall {} \"dynamic\" {} :: Import ({}IO {})\n", safety,
                             shape.import_name, type, returned.haskell);
  return shape;
}

}  // namespace capigen
