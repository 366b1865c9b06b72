#include <ATen/ops/zeros_like.h>

#include "runtime/program/layers/tasks.h"
#include "runtime/program/layers/ways.h"

namespace capi::runtime::program {

// The operands are the input, the sizes to normalize over, the weight, the bias and epsilon.
Kernel own_layer_norm(const Node& node, const Stack& arguments, const at::Tensor& /*result*/) {
  if (node.target != "aten::layer_norm" ||
      !std::all_of(node.operands.begin() + 1, node.operands.end(), std::mem_fn(&Operand::is_constant)))
    return {};
  if (!arguments[2].isTensor() || arguments[2].toTensor().dim() != 1 || arguments[2].toTensor().numel() == 0)
    return {};
  const at::Tensor weight = plain(arguments[2].toTensor());
  const at::Tensor bias = arguments[3].isTensor() ? plain(arguments[3].toTensor()) : at::zeros_like(weight);
  return [weight, bias, epsilon = static_cast<float>(arguments[4].toDouble()),
          operands = arguments.size()](Stack& stack) {
    const at::Tensor input = plain(stack[0].toTensor());
    const int64_t width = weight.numel();
    at::Tensor normal = result_in(stack.size() > operands ? stack.back().toTensor() : at::Tensor(),
                                  Geometry{width, width}.result_sizes(input.sizes()));
    const int64_t rows = input.numel() / width;
    const int64_t workers = workers_for(input.numel() * 8);
    const auto* const from = input.const_data_ptr<float>();
    auto* const to = normal.mutable_data_ptr<float>();
    run_tasks(workers, workers, [&](int64_t part, int64_t /*worker*/) {
      for (int64_t row = rows * part / workers; row < rows * (part + 1) / workers; ++row) {
        own_kernels()->layer_norm(from + (row * width), width, weight.const_data_ptr<float>(),
                                  bias.const_data_ptr<float>(), epsilon, to + (row * width));
      }
    });
    stack.assign(1, std::move(normal));
  };
}

}  // namespace capi::runtime::program
