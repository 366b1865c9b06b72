// What a program takes and gives.
#pragma once

#include "runtime/program/conditions.h"
#include "runtime/program/sizes.h"
#include "runtime/program/tree.h"

namespace capi::runtime::program {

// One flat input or output.
struct Port {
  std::string name;
  std::optional<c10::IValue> fixed{};  // its value, if that was fixed at export; the rest then does not apply
  Kind kind = Kind::Tensor;
  at::ScalarType dtype = at::kFloat;
  at::Device device = at::kCPU;
  std::vector<Size> sizes{};         // for an int, its value
  std::vector<int64_t> dim_order{};  // of the example in memory, from the outermost

  // Such as "float32[s0, 3]".
  [[nodiscard]] std::string text(const Symbols& symbols) const;
};

struct Signature {
  std::vector<Port> inputs;
  std::vector<Port> outputs;
  Tree arguments;  // a dict from each argument's name, in the order in which they can be passed by position
  Tree result;
  Symbols symbols;
  std::vector<Condition> conditions;

  // `given` has a value for each input that is not fixed. Throws InvalidArgument for `argument`.
  void check(c10::ArrayRef<c10::IValue> given, const char* argument) const;

  // A value for each input that is not fixed, from nested arguments. Throws InvalidArgument.
  [[nodiscard]] Stack flatten(c10::ArrayRef<c10::IValue> given, at::ArrayRef<std::string_view> keywords) const;
};

// The ports that are not fixed, which are those of program_run.
std::vector<const Port*> variable_ports(const std::vector<Port>& ports);

std::string range_text(Range range);  // "from 2 to 9"

}  // namespace capi::runtime::program
