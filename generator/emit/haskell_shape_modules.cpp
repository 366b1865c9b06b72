#include "emit/haskell_shape_modules.h"

#include <map>

#include "emit/haskell_shape.h"
#include "emit/haskell_syntax.h"
#include "model/c_syntax.h"
#include "support/error.h"
#include "support/text.h"

namespace capigen {
namespace {

// Some 25 shapes have this many functions, a third of all.
constexpr size_t kCommon = 25;

}  // namespace

HaskellShapes::HaskellShapes(const Model& model) {
  std::vector<HaskellShape> shapes;
  shapes.reserve(model.functions.size());
  std::map<std::string, size_t> counts;
  for (const Function& function : model.functions) {
    shapes.push_back(haskell_shape(function));
    ++counts[shapes.back().import_name + shapes.back().marshalling];
  }

  std::map<std::string, std::string> names;
  std::map<std::string, size_t> homes;  // one C type stays in one module, so that it is imported once
  for (size_t i = 0; i < shapes.size(); ++i) {
    const HaskellShape& shape = shapes[i];
    const std::string key = shape.import_name + shape.marshalling;
    const auto [named, is_new] = names.emplace(key, "like_" + model.functions[i].name);
    names_.push_back(named->second);
    if (!is_new) continue;

    const bool is_common = counts.at(key) >= kCommon;
    Module& module =
        modules_.at(is_common ? 0 : homes.emplace(shape.import_name, 1 + (homes.size() % 2)).first->second);
    if (module.foreign_imports.insert(shape.import_name).second) module.text += shape.import;
    const std::string body = fmt::format("function {} ({})", shape.import_name, shape.marshalling);
    if (!is_common) module.text += fmt::format("{} layer = {}\n", named->second, body);
    for (const Layer layer : kLayers) {
      module.text += is_common
                         ? fmt::format("{} = let layer = {} in {}\n", expression(i, layer), layer_name(layer), body)
                         : fmt::format("{} = {} {}\n", expression(i, layer), named->second, layer_name(layer));
    }
  }
}

std::string HaskellShapes::expression(size_t function, Layer layer) const {
  return fmt::format("{}'{}", names_.at(function), layer_name(layer));
}

std::string HaskellShapes::imports() const {
  std::string text;
  for (const Module& module : modules_) text += fmt::format("import Torch.CAPI.Internal.{}\n", module.name);
  return text;
}

void HaskellShapes::write(Files& files) const {
  for (const Module& module : modules_) {
    add_module(
        files, fmt::format("Torch.CAPI.Internal.{}", module.name),
        fmt::format("{}\n{{-# OPTIONS_GHC -Wno-missing-signatures -Wno-unused-matches -Wno-unused-local-binds "
                    "-Wno-unused-imports #-}}",
                    &module == modules_.data() ? "" : kUnoptimizedHaskell),
        "The ways in which functions are called. The layers' modules give these their types.",
        " where\n\nimport Foreign.C.Types (CBool (..))\nimport Data.Int (Int32, Int64)\n"
        "import Torch.CAPI.Enums\nimport Torch.CAPI.Internal.Call\nimport Torch.CAPI.Internal.Callback\n"
        "import Torch.CAPI.Internal.Codec\nimport Torch.CAPI.Internal.Layer\n\n" +
            module.text);
  }
}

}  // namespace capigen
