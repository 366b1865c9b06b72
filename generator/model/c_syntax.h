// The calling convention: how a signature becomes C parameters, and a name becomes symbols.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "model/model.h"

namespace capigen {

inline constexpr std::array<Layer, 2> kLayers = {Layer::Unmanaged, Layer::Managed};

std::string_view layer_name(Layer layer);

struct CParam {
  std::string type;
  std::string name;
};

// One parameter or result takes one C parameter, or two where it has a count.
using CGroup = std::vector<CParam>;

// A signature in C, with names that are distinct and legal in C and C++.
struct CSignature {
  std::vector<CGroup> params;
  std::vector<CGroup> results;

  [[nodiscard]] std::vector<std::string> declarations() const;
  [[nodiscard]] std::vector<std::string> names() const;
};

CSignature c_signature(const Signature& signature, Layer layer);

// "items, count".
std::string names_of(const CGroup& group);

std::string c_value_type(const Type& type, Layer layer);

// The type in C as an argument, as an optional one and as a result.
std::string c_forms(const Type& type);

// Whether one symbol, capi_<name>, serves both layers.
bool is_shared(const Function& function);
bool in_layer(const Function& function, Layer layer);
std::string symbol(const Function& function, Layer layer);
std::vector<std::string> symbols_of(const std::string& name, const std::vector<Layer>& layers);

// With the bare alias, where the function has one.
std::vector<std::string> exported_symbols(const Function& function);

// With no semicolon.
std::string prototype(const Function& function, Layer layer);

}  // namespace capigen
