// Torch.CAPI.Unmanaged and Torch.CAPI.Managed. A function there is only its type, its symbol and its shape.
#include "emit/describe.h"
#include "emit/emit.h"
#include "emit/haskell_shape_modules.h"
#include "emit/haskell_syntax.h"
#include "model/c_syntax.h"
#include "model/signature.h"
#include "support/error.h"
#include "support/text.h"

namespace capigen {
namespace {

// Each layer has object types of its own, or withForeignPtr would turn a managed handle into an unmanaged one.
std::string synonyms(const TypeTable& types, Layer layer, std::vector<std::string>& exports) {
  std::string text;
  const auto add = [&](std::string_view name, const std::string& doc, const std::string& meaning) {
    exports.emplace_back(name.substr(name.find(' ') + 1));
    text += fmt::format("{}type {} = {}\n\n", haddock(doc), exports.back(), meaning);
  };
  add("AnyObject", "What a handle of this layer points at.", "Object " + camel_case(layer_name(layer)));
  for (const Type& type : types.all()) {
    const std::string doc = fmt::format("In C, {}.", c_value_type(type, layer));
    if (type.shape == Shape::Handle) add(type.haskell, doc, "AnyObject " + quote(type.name));
    if (type.shape == Shape::Foreign) add(type.haskell, doc, "Object Unmanaged " + quote(type.item_name));
    if (type.shape != Shape::Callback) continue;
    Signature signature = callback_signature(type, types);
    signature.params.erase(signature.params.begin());  // a closure is its own context
    add(type.haskell, doc, haskell_signature(signature, layer));
  }
  return text;
}

std::string haddock_of(const Function& function, const Model& model) {
  std::string text = join(describe(function, model), " ");
  std::vector<std::string> names;
  names.reserve(function.signature.params.size());
  for (const Param& param : function.signature.params) names.push_back(param.name);
  // A schema has its outputs last, and for a short arity has arguments that this name lacks.
  if (!names.empty()) text += fmt::format("{} Takes {}.", text.ends_with('.') ? "" : ".", join(names));
  return haddock(text);
}

void add_layer(Files& files, const Model& model, Layer layer, const HaskellShapes& shapes) {
  std::vector<std::string> exports = {"module Torch.CAPI.Types"};
  std::string text = synonyms(*model.spec.types, layer, exports);
  for (size_t i = 0; i < model.functions.size(); ++i) {
    const Function& function = model.functions[i];
    if (!is_shared(function) && !in_layer(function, layer)) continue;
    exports.push_back(haskell_name(function.name));
    text += fmt::format(
        "{0}{1} :: HasCallStack => {2}\n{1} = {3} c'{1} ?callStack\nforeign import ccall \"&{4}\" c'{1} :: "
        "Symbol\n\n",
        haddock_of(function, model), exports.back(), haskell_signature(function.signature, layer),
        shapes.expression(i, layer), symbol(function, layer));
  }
  add_module(
      files, "Torch.CAPI." + camel_case(layer_name(layer)),
      "{-# LANGUAGE DataKinds, ImplicitParams #-}\n" + std::string(kUnoptimizedHaskell),
      layer == Layer::Managed ? "Every function, on handles that the collector releases."
                              : "Every function, on raw pointers. Each handle in a result needs one release.",
      fmt::format("\n  ( {}\n  ) where\n\nimport Data.ByteString (ByteString)\nimport Data.Int (Int64)\n"
                  "import Foreign ({}Ptr)\nimport GHC.Stack (HasCallStack)\nimport Prelude (Bool, Double, IO, "
                  "Maybe, String)\n"
                  "import Torch.CAPI.Internal.Call (Symbol)\n"
                  "{}import Torch.CAPI.Types\n\n{}",
                  join(exports, "\n  , "), layer == Layer::Managed ? "ForeignPtr, " : "", shapes.imports(), text));
}

}  // namespace

Files emit_haskell(const Model& model) {
  const HaskellShapes shapes(model);
  Files files;
  shapes.write(files);
  for (const Layer layer : kLayers) add_layer(files, model, layer, shapes);
  return files;
}

}  // namespace capigen
