// The modules Torch.CAPI.Internal.*Shapes, which hold each way of calling a function once.
#pragma once

#include <array>
#include <set>
#include <string>

#include "model/model.h"
#include "support/files.h"

namespace capigen {

// GHC would take many times as long to optimize what is mostly marshalling that has been optimized already. Even
// with -O0 its simplifier would inline that into each function, which makes the build five times as long.
inline constexpr std::string_view kUnoptimizedHaskell = "{-# OPTIONS_GHC -O0 -fmax-simplifier-iterations=0 #-}";

// The shapes that many functions have are optimized whole, once for each layer. The rest are in two modules that
// compile side by side.
class HaskellShapes {
 public:
  explicit HaskellShapes(const Model& model);

  // What makes the Haskell function of the model's function at that place, given its symbol and its call site.
  [[nodiscard]] std::string expression(size_t function, Layer layer) const;

  [[nodiscard]] std::string imports() const;
  void write(Files& files) const;

 private:
  struct Module {
    std::string_view name;
    std::string text;
    std::set<std::string> foreign_imports;
  };

  std::array<Module, 3> modules_{{{"CommonShapes", {}, {}}, {"Shapes0", {}, {}}, {"Shapes1", {}, {}}}};
  std::vector<std::string> names_;  // of each function's shape, after the first function to have it
};

}  // namespace capigen
