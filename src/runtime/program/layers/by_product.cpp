// A linear layer, or a convolution, as one product with packed weights.
#include <ATen/ops/empty.h>

#include <cstring>
#include <numeric>

#include "runtime/program/layers/tasks.h"
#include "runtime/program/layers/ways.h"

namespace capi::runtime::program {
namespace {

// A task has rows that stay in the L2 cache while the panels go by. With few rows, the workers share the columns
// too.
void multiply_in_tasks(const kernels::Product& whole) {
  constexpr int64_t kCachedFloats = 40'000;
  const kernels::Kernels& own = *own_kernels();
  const int64_t depth = whole.taps * whole.run;
  if (whole.rows == 0) return;
  const int64_t workers = workers_for(std::max<int64_t>(whole.rows, 4) * depth * whole.output.columns);
  const int64_t tiles = pieces(whole.rows, own.tile_rows);
  const int64_t blocks = pieces(tiles, std::clamp<int64_t>(kCachedFloats / whole.run / own.tile_rows, 4, 16));
  const int64_t panels = pieces(whole.output.columns, own.panel_width);
  const int64_t parts = blocks >= 8 * workers ? 1 : std::min(panels, workers / std::gcd(blocks, workers));
  run_tasks(blocks * parts, workers, [&](int64_t task, int64_t /*worker*/) {
    const auto row_of = [&](int64_t block) { return std::min(whole.rows, tiles * block / blocks * own.tile_rows); };
    const auto column_of = [&](int64_t part) {
      return std::min(whole.output.columns, panels * part / parts * own.panel_width);
    };
    const int64_t row = row_of(task / parts);
    const int64_t column = column_of(task % parts);
    kernels::Product product = whole;
    product.rows = row_of((task / parts) + 1) - row;
    product.a += row * whole.row_stride;
    if (product.row_offsets != nullptr) product.row_offsets += row;
    product.packed_b += column * depth;
    product.output = part_of(whole.output, row, column);
    product.output.columns = column_of((task % parts) + 1) - column;
    own.multiply(product);
  });
}

// With zeros around each image, and the channels last.
void pad_into(const at::Tensor& input, const kernels::Window& window, float* padded) {
  const int64_t channels = input.size(1);
  const int64_t columns = input.size(3);
  const int64_t rows = input.size(2) + (2 * window.padding[0]);
  const int64_t line = (columns + (2 * window.padding[1])) * channels;
  const auto* const data = input.const_data_ptr<float>();
  const at::IntArrayRef strides = input.strides();
  run_tasks(input.size(0), workers_for(input.numel() * 4), [&](int64_t image, int64_t /*worker*/) {
    for (int64_t y = -window.padding[0]; y < rows - window.padding[0]; ++y) {
      float* const to = padded + (((image * rows) + y + window.padding[0]) * line);
      std::memset(to, 0, line * sizeof(float));
      if (y < 0 || y >= input.size(2)) continue;
      const float* const from = data + (image * strides[0]) + (y * strides[2]);
      float* const inside = to + (window.padding[1] * channels);
      if (strides[1] == 1 && strides[3] == channels) {
        std::memcpy(inside, from, columns * channels * sizeof(float));
        continue;
      }
      for (int64_t c = 0; c < channels; ++c) {
        for (int64_t x = 0; x < columns; ++x)
          inside[(x * channels) + c] = from[(c * strides[1]) + (x * strides[3])];
      }
    }
  });
}

void convolve(const LayerCall& call, const kernels::Window& window, const float* packed,
              const kernels::Output& output) {
  const bool pads = window.padding[0] > 0 || window.padding[1] > 0;
  const at::Tensor input = plain(call.input, pads && call.input.is_contiguous() ? at::MemoryFormat::Contiguous
                                                                                : at::MemoryFormat::ChannelsLast);
  const int64_t channels = input.size(1);
  const int64_t rows = input.size(2) + (2 * window.padding[0]);
  const int64_t line = (input.size(3) + (2 * window.padding[1])) * channels;
  const Scratch padded(pads ? input.size(0) * rows * line : 0);
  if (pads) pad_into(input, window, padded.data());

  std::vector<int64_t> corners(call.sizes[0] * call.sizes[2] * call.sizes[3]);
  int64_t* corner = corners.data();
  for (int64_t image = 0; image < call.sizes[0]; ++image) {
    for (int64_t y = 0; y < call.sizes[2]; ++y) {
      const int64_t first = ((image * rows) + (y * window.stride[0])) * line;
      for (int64_t x = 0, end = call.sizes[3], step = window.stride[1] * channels; x < end; ++x)
        *corner++ = first + (x * step);
    }
  }
  // Without dilation, a whole row of the window is one run.
  const int64_t in_a_run = window.dilation[1] == 1 ? window.size[1] : 1;
  at::DimVector taps;
  for (int64_t y = 0; y < window.size[0]; ++y) {
    for (int64_t x = 0; x < window.size[1]; x += in_a_run)
      taps.push_back((y * window.dilation[0] * line) + (x * window.dilation[1] * channels));
  }
  multiply_in_tasks({pads ? padded.data() : input.const_data_ptr<float>(), std::ssize(corners), 0,
                     in_a_run * channels, packed, output, corners.data(), taps.data(), std::ssize(taps)});
}

}  // namespace

at::Tensor filled(const LayerCall& call, const at::Tensor& bias, at::MemoryFormat format,
                  c10::function_ref<void(const kernels::Output&)> fill) {
  at::Tensor result = result_in(call.buffer, call.sizes, format);
  const at::Tensor residual = plain(call.residual, format);
  if (result.numel() == 0) return result;
  fill({result.mutable_data_ptr<float>(), bias.numel(), bias.numel(), bias.const_data_ptr<float>(),
        residual.defined() ? residual.const_data_ptr<float>() : nullptr, call.finish});
  return result;
}

Compute by_product(const Layer& layer) {
  const Geometry& geometry = layer.geometry;
  if (geometry.window && (!layer.channels_last || geometry.groups != 1)) return {};
  const kernels::Kernels& own = *own_kernels();
  const at::Tensor matrix = geometry.window ? layer.weight.permute({0, 2, 3, 1}).flatten(1) : layer.weight;
  const int64_t depth = matrix.size(1);
  const at::Tensor packed =
      at::empty({pieces(geometry.outputs, own.panel_width), depth, own.panel_width}, at::kFloat);
  own.pack(matrix.const_data_ptr<float>(), depth, matrix.stride(1), geometry.outputs, matrix.stride(0),
           packed.mutable_data_ptr<float>());
  return [=, bias = layer.bias, window = geometry.window](const LayerCall& call) {
    return filled(call, bias, window ? at::MemoryFormat::ChannelsLast : at::MemoryFormat::Contiguous,
                  [&](const kernels::Output& output) {
                    if (window) return convolve(call, *window, packed.const_data_ptr<float>(), output);
                    const at::Tensor input = plain(call.input);
                    multiply_in_tasks({input.const_data_ptr<float>(), input.numel() / depth, depth, depth,
                                       packed.const_data_ptr<float>(), output});
                  });
  };
}

}  // namespace capi::runtime::program
