#include "declared/program/program_parts.h"

#include <ATen/core/functional.h>

#include <unordered_set>

#include "runtime/base/named_tensors.h"
#include "runtime/base/refusals.h"
#include "runtime/program/listing.h"

namespace capi::runtime {
namespace {

using program::Port;
using Description =
    std::tuple<at::ScalarType, std::vector<std::string>, std::vector<int64_t>, std::vector<int64_t>>;

NamedTensors weights_in_role(const Program& self, program::Weight::Role role) {
  NamedTensors found;
  std::unordered_set<const c10::TensorImpl*> seen;
  for (const program::Weight& weight : self.weights) {
    if (weight.role != role || !seen.insert(weight.tensor.unsafeGetTensorImpl()).second) continue;
    std::get<0>(found).push_back(weight.name);
    std::get<1>(found).push_back(weight.tensor);
  }
  return found;
}

std::vector<std::string> port_names(const std::vector<Port>& ports) {
  return c10::fmap(program::variable_ports(ports), [](const Port* port) { return port->name; });
}

Description describe_port(const std::vector<Port>& all, const program::Symbols& symbols, int64_t index) {
  const std::vector<const Port*> ports = program::variable_ports(all);
  if (index < 0 || index >= std::ssize(ports))
    throw InvalidArgument("index", "is ", index, ", but there are ", ports.size());
  Description description;
  auto& [dtype, sizes, least, most] = description;
  dtype = ports[index]->dtype;
  if (ports[index]->kind != program::Kind::Tensor) return description;
  for (const program::Size& size : ports[index]->sizes) {
    const program::Range range = size.range(symbols.ranges);
    sizes.push_back(size.text(symbols));
    least.push_back(std::max<int64_t>(range.least, 0));
    most.push_back(range.most);
  }
  return description;
}

}  // namespace

NamedTensors program_params(Program& self) { return weights_in_role(self, program::Weight::Role::Parameter); }
NamedTensors program_buffers(Program& self) { return weights_in_role(self, program::Weight::Role::Buffer); }

std::vector<std::string> program_input_names(Program& self) { return port_names(self.signature.inputs); }
std::vector<std::string> program_output_names(Program& self) { return port_names(self.signature.outputs); }

Description program_describe_input(Program& self, int64_t index) {
  return describe_port(self.signature.inputs, self.signature.symbols, index);
}
Description program_describe_output(Program& self, int64_t index) {
  return describe_port(self.signature.outputs, self.signature.symbols, index);
}

std::tuple<std::vector<std::string>, std::vector<int64_t>> program_operators(Program& self) {
  std::vector<std::string> names;
  std::vector<int64_t> counts;
  for (const auto& [name, count] : program::operator_counts(self.graph())) {
    names.push_back(name);
    counts.push_back(count);
  }
  return {std::move(names), std::move(counts)};
}

std::string program_to_string(Program& self) { return program::graph_text(self.graph()); }

}  // namespace capi::runtime
