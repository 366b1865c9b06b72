// The emitters, one a file. Each reads the model and gives files, with paths within the output folder.
#pragma once

#include <string_view>

#include "model/model.h"
#include "support/files.h"

namespace capigen {

inline constexpr std::string_view kBanner = "/* Written by torch-capi-gen. Changes here are lost. */\n";

Files emit_headers(const Model& model);
Files emit_manifest(const Model& model);
Files emit_reference(const Model& model);
Files emit_exports(const Model& model);
Files emit_core_tables(const Model& model);

// The paths of these are within spec/.
Files emit_locks(const Model& model);

// The C++ declarations of src/runtime, and their unmanaged wrappers.
Files emit_runtime(const Model& model);

// For each overload that has a precondition, the function check_<name in at::_ops>; and a table of them by name.
Files emit_preconditions(const Model& model);

// The wrappers of each layer, in `shards` files that compile side by side.
Files emit_unmanaged(const Model& model, size_t shards);
Files emit_managed(const Model& model, size_t shards);

// The Haskell modules: the two layers with the marshalling that they share; and the enums and struct layouts.
Files emit_haskell(const Model& model);
Files emit_haskell_types(const Model& model);

// The package libtorch-ffi: the modules of spec/libtorch-ffi; and the code that is repeated for each number of
// arguments or of a tuple's fields.
Files emit_libtorch_ffi(const Model& model);
Files emit_libtorch_ffi_arities();

// The shard of an operator's name. It goes by the operator alone, so that a change elsewhere does not move it.
inline size_t shard_of(const Function& function, size_t shards) {
  uint32_t hash = 2166136261U;  // FNV-1a
  for (const char c : operator_of(function.target)) hash = (hash ^ static_cast<unsigned char>(c)) * 16777619U;
  return (hash >> 8U) % shards;
}

}  // namespace capigen
