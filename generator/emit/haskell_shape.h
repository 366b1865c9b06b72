// How a function's arguments and results cross from Haskell to C, in the words of Torch.CAPI.Internal.Call.
#pragma once

#include <string>

#include "model/model.h"

namespace capigen {

// Functions with equal shapes share one definition, in both layers, which is what keeps GHC's work small.
struct HaskellShape {
  std::string import_name;  // stands for the safety and the C type together
  std::string import;       // the declaration
  std::string marshalling;  // an expression, in which `layer` is free
};

HaskellShape haskell_shape(const Function& function);

}  // namespace capigen
