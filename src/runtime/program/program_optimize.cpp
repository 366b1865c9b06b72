#include "declared/program/program_optimize.h"

#include <c10/core/InferenceMode.h>

#include "runtime/base/capturing.h"
#include "runtime/base/gpu_capture.h"
#include "runtime/base/refusals.h"
#include "runtime/program/flat_inputs.h"
#include "runtime/program/optimize/passes.h"

namespace capi::runtime {

std::vector<std::string> program_passes() {
  std::vector<std::string> names;
  for (const program::Pass& pass : program::kPasses) names.emplace_back(pass.name);
  return names;
}

Ref<Program> program_optimize_with(Program& self, at::TensorList example_inputs,
                                   at::ArrayRef<std::string_view> passes) {
  for (const std::string_view name : passes) {
    if (std::ranges::count(program::kPasses, name, &program::Pass::name) == 0) {
      throw InvalidArgument("passes", "has '", name, "', but the passes are ", c10::Join(", ", program_passes()));
    }
  }
  refuse_in_a_capture("Optimizing");
  if (this_thread_captures_a_gpu())
    throw Unsupported("Optimizing cannot be part of a CUDA graph; call cuda_graph_end first");
  program::Stack example = program::flat_inputs(self, example_inputs, "example_inputs");
  self.signature.check(example, "example_inputs");
  const c10::InferenceMode not_inference(false);  // so that it can run in any mode
  const program::BelowAutograd as_it_will_run;
  program::Draft draft(self, std::move(example));
  for (const program::Pass& pass : program::kPasses) {
    if (std::ranges::count(passes, pass.name) > 0) pass.run(draft);
  }
  // If it is optimized again, the passes must leave these layers alone.
  for (program::Node& node : draft.graph.nodes) node.layer.reset();
  return c10::make_intrusive<Program>(program::Parts{std::move(draft.graph),
                                                     std::move(draft.weights),
                                                     self.signature,
                                                     {},
                                                     "it is optimized for this machine; save the original",
                                                     /*is_optimized=*/true});
}

Ref<Program> program_optimize(Program& self, at::TensorList example_inputs) {
  const std::vector<std::string> names = program_passes();
  return program_optimize_with(self, example_inputs, std::vector<std::string_view>(names.begin(), names.end()));
}

}  // namespace capi::runtime
