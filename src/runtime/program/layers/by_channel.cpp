// Depthwise convolution and max pooling.
#include "runtime/program/layers/tasks.h"
#include "runtime/program/layers/ways.h"

namespace capi::runtime::program {
namespace {

// `slide` takes an image, the number of a row of its result, and where that row goes.
template <class Slide>
void for_each_row(const LayerCall& call, const kernels::Output& output, const Slide& slide) {
  constexpr int64_t kRowsInATask = 4;
  const at::Tensor input = plain(call.input, at::MemoryFormat::ChannelsLast);
  const kernels::Image first{input.const_data_ptr<float>(), input.size(2), input.size(3), input.size(1)};
  const int64_t rows = call.sizes[0] * call.sizes[2];
  run_tasks(pieces(rows, kRowsInATask), workers_for(c10::multiply_integers(call.sizes) * 20),
            [&](int64_t task, int64_t /*worker*/) {
              for (int64_t row = task * kRowsInATask; row < std::min(rows, (task + 1) * kRowsInATask); ++row) {
                kernels::Image image = first;
                image.data += row / call.sizes[2] * image.rows * image.columns * image.channels;
                slide(image, row % call.sizes[2], part_of(output, row * call.sizes[3]));
              }
            });
}

}  // namespace

Compute by_depthwise(const Layer& layer) {
  const Geometry& geometry = layer.geometry;
  if (!layer.channels_last || !geometry.window || geometry.groups != geometry.inputs ||
      geometry.groups != geometry.outputs)
    return {};
  return [window = *geometry.window, bias = layer.bias,
          weights = layer.weight.permute({2, 3, 1, 0}).contiguous()](const LayerCall& call) {
    return filled(call, bias, at::MemoryFormat::ChannelsLast, [&](const kernels::Output& output) {
      for_each_row(call, output, [&](const kernels::Image& image, int64_t row, const kernels::Output& part) {
        own_kernels()->depthwise(image, window, weights.const_data_ptr<float>(), row, call.sizes[3], part);
      });
    });
  };
}

// The operands are the input, the size, the stride, the padding, the dilation and ceil_mode.
Kernel own_max_pool(const Node& node, const Stack& arguments, const at::Tensor& result) {
  if (node.target != "aten::max_pool2d" ||
      !std::all_of(node.operands.begin() + 1, node.operands.end(), std::mem_fn(&Operand::is_constant)))
    return {};
  if (arguments[5].toBool() || result.dim() != 4 || result.is_contiguous() ||
      !result.is_contiguous(at::MemoryFormat::ChannelsLast))
    return {};
  const at::DimVector size = arguments[1].toDimVector();
  const at::DimVector stride = arguments[2].toListRef().empty() ? size : arguments[2].toDimVector();
  const at::DimVector padding = arguments[3].toDimVector();
  const at::DimVector dilation = arguments[4].toDimVector();
  const kernels::Window window{{size.front(), size.back()},
                               {stride.front(), stride.back()},
                               {padding.front(), padding.back()},
                               {dilation.front(), dilation.back()}};
  return [window, operands = arguments.size()](Stack& stack) {
    const at::Tensor& input = stack[0].toTensor();
    const int64_t channels = input.size(1);
    const at::DimVector sizes = Geometry{channels, channels, window}.result_sizes(input.sizes());
    at::Tensor pooled = result_in(stack.size() > operands ? stack.back().toTensor() : at::Tensor(), sizes,
                                  at::MemoryFormat::ChannelsLast);
    for_each_row({input, sizes, {}, {}, {}}, {pooled.mutable_data_ptr<float>(), channels, channels},
                 [&](const kernels::Image& image, int64_t row, const kernels::Output& part) {
                   own_kernels()->max_pool(image, window, row, sizes[3], part);
                 });
    stack.assign(1, std::move(pooled));
  };
}

}  // namespace capi::runtime::program
