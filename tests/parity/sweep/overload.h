// An overload as the running LibTorch describes it, laid out by the rules of the ABI. Nothing here comes from the
// generator, which reads another description, so the two check each other.
#pragma once

#include <ATen/core/dispatch/Dispatcher.h>

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

using Values = std::vector<c10::IValue>;

// One parameter. The options are one parameter, whose value is None or a tuple of their four schema arguments.
struct Slot {
  std::string name;
  std::string type;  // the manifest's name for it; the schema does not tell a dimname from a string
  bool optional = false;
  bool is_mutable = false;
  bool is_out = false;
  size_t index = 0;  // in the schema
  int length = 0;    // the 2 of int[2]
};

struct Overload {
  c10::OperatorHandle handle;
  std::vector<Slot> slots;  // outputs first; for a method, self first
  std::vector<std::string> result_types;

  const c10::FunctionSchema& schema() const { return handle.schema(); }

  // The arguments that the dispatcher should get for these leading parameters, with the schema's defaults after.
  Values stack_for(const Values& params) const;
};

Overload overload_of(const c10::OperatorHandle& handle, bool as_method);
Overload overload_of(const nlohmann::json& function);

// The manifest's entries for the operators that this LibTorch has.
std::vector<const nlohmann::json*> available_operators();

// "dimname_list" gives "string_list", and so on.
std::string as_schema_sees(const std::string& manifest_type);
