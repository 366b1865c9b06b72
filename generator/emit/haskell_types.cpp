// The enums and the struct layouts, for Haskell.
#include <algorithm>

#include "emit/emit.h"
#include "emit/haskell_syntax.h"
#include "support/error.h"
#include "support/text.h"

namespace capigen {
namespace {

std::string type_name(const Enum& type, const TypeTable& table) {
  const auto types = table.all();
  const auto found = std::ranges::find(types, type.name, &Type::name);
  return found != types.end() ? found->haskell : camel_case(type.name);
}

// LibTorch's enums share one namespace in Python too. Ours keep their prefix: Float32, but ErrorIo.
std::string pattern_name(const Enum& type, const EnumMember& member) {
  std::string_view constant = member.constant;
  strip_prefix(constant, "CAPI_");
  return camel_case(type.libtorch.empty() ? constant : member.name);
}

// Not a data type, since a later release may add members.
std::string enum_text(const Enum& type, const std::string& name, std::vector<std::string>& exports) {
  std::vector<std::string> patterns;
  std::string text = fmt::format("{0}newtype {1} = {1} Int32\n  deriving (Eq, Ord)\n\n", haddock(type.doc), name);
  std::string shown;
  for (const EnumMember& member : type.members) {
    patterns.push_back(pattern_name(type, member));
    text += fmt::format("pattern {0} :: {1}\npattern {0} = {1} {2}\n", patterns.back(), name, member.value);
    shown += fmt::format("    {} -> showString \"{}\"\n", member.value, patterns.back());
  }
  exports.push_back(fmt::format("{} (.., {})", name, join(patterns)));
  return text + fmt::format(
                    "\ninstance Show {0} where\n  showsPrec outer ({0} n) = case n of\n{1}"
                    "    _ -> showParen (outer > 10) (showString \"{0} \" . showsPrec 11 n)\n\n",
                    name, shown);
}

std::string layout_text(const Struct& type) {
  std::string text;
  const auto add = [&](std::string_view what, size_t bytes) {
    text += fmt::format("{0}'{1} :: Int\n{0}'{1} = {2}\n", type.name, what, bytes);
  };
  add("size", type.size);
  add("alignment", type.alignment);
  for (const Field& field : type.fields) add(field.name, field.offset);
  return text + '\n';
}

}  // namespace

Files emit_haskell_types(const Model& model) {
  std::vector<std::string> exports;
  std::string enums;
  for (const Enum& type : model.spec.enums) enums += enum_text(type, type_name(type, *model.spec.types), exports);
  std::string layouts;
  for (const Struct& type : model.spec.structs) layouts += layout_text(type);

  Files files;
  add_module(files, "Torch.CAPI.Enums", "{-# LANGUAGE PatternSynonyms #-}",
             "The enums, with a pattern for each member.",
             fmt::format("\n  ( {}\n  ) where\n\nimport Data.Int (Int32)\n\n{}", join(exports, "\n  , "), enums));
  add_module(files, "Torch.CAPI.Internal.Layout", "", "The size of each struct, and the offset of each field.",
             " where\n\n" + layouts);
  return files;
}

}  // namespace capigen
