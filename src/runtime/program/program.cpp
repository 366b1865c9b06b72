#include "runtime/program/program.h"
#include "runtime/base/transformed.h"

#include "runtime/autograd/backward_pass.h"
#include "runtime/base/capturing.h"
#include "runtime/program/aliases.h"
#include "runtime/program/dim_order.h"

namespace capi::runtime {

Program::Program(program::Parts parts)
    : weights(std::move(parts.weights)),
      signature(std::move(parts.signature)),
      records(std::move(parts.records)),
      why_unsaved(std::move(parts.why_unsaved)),
      is_optimized(parts.is_optimized),
      inputs(program::variable_ports(signature.inputs)),
      executor_(std::make_shared<program::Graph>(std::move(parts.graph))) {
  const program::Aliases aliases(graph(), program::Aliases::Inputs::AreApart);
  for (size_t i = 0; i < inputs.size(); ++i)
    writes_input_.push_back(aliases.is_written(graph().inputs[weights.size() + i]));
}

program::Stack Program::run(program::Stack given, const char* argument) const {
  signature.check(given, argument);
  std::optional<program::BelowAutograd> for_inference;
  std::optional<BackwardPass> in_case_it_runs_one;
  if (is_optimized) {
    refuse_in_a_capture("An optimized program");
    refuse_in_a_transform("An optimized program");
    for_inference.emplace();
  } else {
    in_case_it_runs_one.emplace();
  }
  program::Stack stack;
  stack.reserve(weights.size() + given.size() + 4);  // the executor uses it for each node's arguments too
  for (const program::Weight& weight : weights) stack.emplace_back(weight.tensor);

  // The graph has a view wherever the example's strides allowed one, so an input with other strides is copied.
  std::vector<std::pair<at::Tensor, at::Tensor>> written;
  for (size_t i = 0; i < given.size(); ++i) {
    stack.push_back(given[i].isTensor() ? program::in_dim_order(given[i].toTensor(), inputs[i]->dim_order)
                                        : given[i]);
    if (writes_input_[i] && given[i].isTensor()) written.emplace_back(given[i].toTensor(), stack.back().toTensor());
  }
  stack = executor_.run(std::move(stack));
  for (const auto& [original, used] : written) {
    if (!original.is_same(used)) {
      TORCH_CHECK(original.sizes() == used.sizes(),
                  "The program reshapes an input in place, which must then have the example's strides");
      original.copy_(used);
    }
    if (is_optimized && !original.is_inference()) original.unsafeGetTensorImpl()->bump_version();
  }
  return stack;
}

}  // namespace capi::runtime
