#include "declared/program/program_calls.h"

#include <ATen/core/functional.h>
#include <ATen/ops/scalar_tensor.h>

#include "runtime/base/refusals.h"
#include "runtime/base/value.h"
#include "runtime/program/flat_inputs.h"

namespace capi::runtime {

program::Stack program::flat_inputs(const Program& self, at::TensorList tensors, const char* argument) {
  if (tensors.size() != self.inputs.size()) {
    const std::vector<std::string> names = c10::fmap(self.inputs, [](const Port* port) { return port->name; });
    throw InvalidArgument(argument, "has ", tensors.size(), " tensors, but the program takes ", names.size(), ": ",
                          c10::Join(", ", names));
  }
  Stack given;
  given.reserve(tensors.size());
  for (const at::Tensor& tensor : tensors) {
    const bool is_number = self.inputs[given.size()]->kind != Kind::Tensor && tensor.dim() == 0;
    given.push_back(is_number ? c10::IValue(tensor.item()) : tensor);
  }
  return given;
}

std::vector<at::Tensor> program_run(Program& self, at::TensorList inputs) {
  program::Stack results = self.run(program::flat_inputs(self, inputs, "inputs"), "inputs");
  std::vector<at::Tensor> outputs;
  for (size_t i = 0; i < results.size(); ++i) {
    const program::Port& port = self.signature.outputs[i];
    if (port.fixed) continue;
    outputs.push_back(results[i].isTensor() ? std::move(results[i]).toTensor()
                                            : at::scalar_tensor(results[i].toScalar(), port.dtype));
  }
  return outputs;
}

Ref<Value> program_call(Program& self, Values arguments, at::ArrayRef<std::string_view> keywords) {
  const program::Stack given = c10::fmap(arguments, [](const Value* argument) { return argument->boxed; });
  program::Stack results = self.run(self.signature.flatten(given, keywords), "arguments");
  std::span<c10::IValue> leaves(results);
  return c10::make_intrusive<Value>(self.signature.result.nest(leaves));
}

}  // namespace capi::runtime
