// A generated function of libtorch-ffi is only its type. From that, the classes of Torch.Internal.Shim work out how
// to call our own function.
#include <algorithm>

#include "emit/emit.h"
#include "emit/haskell_shape_modules.h"
#include "emit/haskell_syntax.h"
#include "model/c_syntax.h"
#include "support/error.h"
#include "support/text.h"

namespace capigen {
namespace {

// libtorch-ffi's types for ours. A leading "*" marks an object, which is behind a pointer unless it is in a tuple.
std::string_view ffi_type(const Type& type) {
  static const std::map<std::string_view, std::string_view> known = {
      {"bool", "CBool"},
      {"int", "Int64"},
      {"double", "CDouble"},
      {"dtype", "ScalarType"},
      {"layout", "Layout"},
      {"memory_format", "MemoryFormat"},
      {"qscheme", "QScheme"},
      {"device", "DeviceType"},
      {"pointer", "Ptr ()"},
      {"tensor", "*Tensor"},
      {"generator", "*Generator"},
      {"storage", "*Storage"},
      {"stream", "*Stream"},
      {"scalar", "*Scalar"},
      {"options", "*TensorOptions"},
      {"string", "*StdString"},
      {"dimname", "*Dimname"},
      {"int_list", "*IntArray"},
      {"tensor_list", "*TensorList"},
      {"dimname_list", "*DimnameList"},
      {"double_list", "*(StdVector CDouble)"},
      {"scalar_list", "*(StdVector Scalar)"},
      {"optional_tensor_list", "*(C10List (C10Optional Tensor))"}};
  const auto found = known.find(type.name);
  if (found == known.end())
    throw Error("libtorch-ffi has no type for '{}'; give one in differences.yaml", type.name);
  return found->second;
}

std::string as_value(std::string_view type) {
  return strip_prefix(type, "*") ? fmt::format("ForeignPtr {}", type) : std::string(type);
}

std::string ffi_result(const std::vector<Result>& results) {
  if (results.size() == 1) return as_value(ffi_type(*results.front().type));
  std::vector<std::string> fields;
  for (const Result& result : results) {
    std::string_view field = ffi_type(*result.type);
    strip_prefix(field, "*");
    fields.emplace_back(field);
  }
  return fields.empty() ? "()" : fmt::format("ForeignPtr (StdTuple '({}))", join(fields));
}

std::string ffi_signature(const FfiFunction& function, const Signature& ours, Layer layer) {
  std::map<std::string, std::string> unusual = function.types;
  std::string text;
  for (const Param& param : ours.params) {
    auto given = unusual.extract(unusual.contains(param.name) ? param.name : param.type->name);
    text += (given ? given.mapped() : as_value(ffi_type(*param.type))) + " -> ";
  }
  auto given = unusual.extract("result");
  text += fmt::format("IO ({})", given ? given.mapped() : ffi_result(ours.results));
  if (!unusual.empty()) throw Error("it has no parameter '{}'", unusual.begin()->first);
  constexpr std::string_view kForeign = "Foreign";
  for (size_t at = 0; layer == Layer::Unmanaged && (at = text.find(kForeign, at)) != std::string::npos;) {
    text.erase(at, kForeign.size());
  }
  return text;
}

std::string ffi_module_name(Layer layer, const std::string& name) {
  return fmt::format("Torch.Internal.{}.{}", camel_case(layer_name(layer)), name);
}

class FfiModuleText {
 public:
  FfiModuleText(const FfiModule& module, Layer layer) : module_(module), layer_(layer) {
    for (const std::string& other : module.includes) export_all_of(ffi_module_name(layer, other));
    if (layer == Layer::Unmanaged && !module.unmanaged_from.empty()) export_all_of(shim(module.unmanaged_from));
    if (!module.from.empty()) add_hand_written();
    if (module.generated.empty()) return;
    imports_ +=
        "import Data.Int (Int64)\nimport Foreign (ForeignPtr, Ptr)\nimport Foreign.C.Types\nimport "
        "Torch.Internal.Type\n";
    imports_ +=
        fmt::format("import qualified {} as Callee\n",
                    layer == Layer::Managed ? "Torch.CAPI.Managed" : ffi_module_name(Layer::Managed, module.name));
  }

  void add_generated(const FfiFunction& function, const Function& ours) {
    exports_.push_back(function.name);
    definitions_ += fmt::format(
        "{0}{1} :: {2}\n{1} = {3}\n\n", ours.op ? haddock(ours.op->schema) : "", function.name,
        ffi_signature(function, ours.signature, layer_),
        layer_ == Layer::Managed ? "adapt Callee." + haskell_name(ours.name) : "lower Callee." + function.name);
  }

  void write(Files& files) const {
    add_module(
        files, ffi_module_name(layer_, module_.name),
        fmt::format(
            "{{-# LANGUAGE DataKinds #-}}\n{}\n{{-# OPTIONS_GHC -Wno-missing-signatures -Wno-unused-imports #-}}",
            kUnoptimizedHaskell),
        layer_ == Layer::Managed ? "On objects that the collector releases."
                                 : "On raw pointers. Give each result to fromPtr or deletePtr.",
        fmt::format("\n  ( {}\n  ) where\n\nimport Prelude (IO)\nimport Torch.Internal.Shim.Adapt (adapt)\n"
                    "import Torch.Internal.Shim.Lower (lower)\nimport Torch.Internal.Shim.Tuples ()\n{}\n{}",
                    join(exports_, "\n  , "), imports_, definitions_),
        "libtorch-ffi");
  }

 private:
  static std::string shim(const std::string& name) { return "Torch.Internal.Shim." + name; }

  void export_all_of(const std::string& other) {
    exports_.push_back("module " + other);
    imports_ += fmt::format("import {}\n", other);
  }

  void add_hand_written() {
    const std::vector<std::string>& names =
        layer_ == Layer::Managed ? module_.managed_by_hand : module_.unmanaged_by_hand;
    exports_.insert(exports_.end(), names.begin(), names.end());
    if (layer_ == Layer::Managed) {
      imports_ += fmt::format("import {} ({})\n", shim(module_.from), join(names));
      return;
    }
    imports_ += fmt::format("import qualified {} as Shim\n", shim(module_.from));
    for (const std::string& name : names) definitions_ += fmt::format("{0} = lower Shim.{0}\n\n", name);
  }

  const FfiModule& module_;
  Layer layer_;
  std::vector<std::string> exports_;
  std::string imports_;
  std::string definitions_;
};

}  // namespace

Files emit_libtorch_ffi(const Model& model) {
  std::map<std::string_view, const Function*> by_name;
  for (const Function& function : model.functions) by_name[function.name] = &function;
  Files files;
  for (const FfiModule& module : model.spec.ffi_modules) {
    for (const Layer layer : kLayers) {
      FfiModuleText text(module, layer);
      for (const FfiFunction& function : module.generated) {
        within(fmt::format("'{}' of libtorch-ffi", function.name), [&] {
          if (!by_name.contains(function.ours)) throw Error("we have no function '{}'", function.ours);
          text.add_generated(function, *by_name.at(function.ours));
        });
      }
      text.write(files);
    }
  }
  return files;
}

}  // namespace capigen
