// How names, types and comments are written in Haskell.
#pragma once

#include <string>
#include <vector>

#include "model/model.h"
#include "support/files.h"

namespace capigen {

// The name itself, unless Haskell forbids it for a function: then "data'" or "_Data".
std::string haskell_name(const std::string& name);

std::string haskell_type(const Type& type, Layer layer);

// "ForeignPtr Tensor -> Maybe Int64 -> IO ()".
std::string haskell_signature(const Signature& signature, Layer layer);

// "relu_t :: ForeignPtr Tensor -> IO (ForeignPtr Tensor)".
std::string haskell_declaration(const Function& function, Layer layer);

// Whether None is a Maybe for this type. A plain pointer has nullPtr, and a release has no use for one.
bool has_maybe(const Type& type);

// A Haddock comment on one line, with its line break.
std::string haddock(std::string_view text);

// A file of the Haskell package in that folder of share/torch_capi. `text` goes on from the module's name.
void add_module(Files& files, const std::string& name, std::string_view pragmas, std::string_view doc,
                std::string_view text, std::string_view package = "haskell");

}  // namespace capigen
