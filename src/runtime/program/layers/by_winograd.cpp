// A 3x3 convolution with fewer multiplications: tiles of the image are transformed, multiplied at each of their
// places with transformed weights, and transformed back.
#include <ATen/ops/empty.h>
#include <ATen/ops/kron.h>
#include <ATen/ops/tensor.h>
#include <ATen/ops/zeros.h>

#include "runtime/program/layers/tasks.h"
#include "runtime/program/layers/ways.h"

namespace capi::runtime::program {
namespace {

class Winograd {
 public:
  Winograd(const Layer& layer, const kernels::Window& window, int side)
      : side_(side),
        places_(int64_t{side + 2} * (side + 2)),
        inputs_(layer.geometry.inputs),
        outputs_(layer.geometry.outputs),
        window_(window),
        bias_(layer.bias),
        zeros_(at::zeros({inputs_}, at::kFloat)) {
    const kernels::Kernels& own = *own_kernels();
    const at::Tensor g =
        side == 2 ? at::tensor({2., 0., 0., 1., 1., 1., 1., -1., 1., 0., 0., 2.}, at::kDouble).div(2)
                  : at::tensor({6., 0., 0., -4., -4., -4., -4., 4., -4., 1., 2., 4., 1., -2., 4., 0., 0., 24.},
                               at::kDouble)
                        .div(24);
    const at::Tensor both_axes = at::kron(g.view({-1, 3}), g.view({-1, 3})).to(at::kFloat);
    const at::Tensor taps = layer.weight.permute({2, 3, 1, 0}).reshape({9, -1}).contiguous();
    packed_ = at::empty({places_, pieces(outputs_, own.panel_width), inputs_, own.panel_width}, at::kFloat);
    for (int64_t place = 0; place < places_; ++place) {
      const at::Tensor matrix = both_axes[place].matmul(taps);
      own.pack(matrix.const_data_ptr<float>(), inputs_, outputs_, outputs_, 1,
               packed_[place].mutable_data_ptr<float>());
    }
  }

  at::Tensor operator()(const LayerCall& call) const {
    return filled(call, bias_, at::MemoryFormat::ChannelsLast, [&](const kernels::Output& output) {
      const Job job{plain(call.input, at::MemoryFormat::ChannelsLast),
                    output,
                    call.sizes[2],
                    call.sizes[3],
                    pieces(call.sizes[2], side_),
                    pieces(call.sizes[3], side_)};
      const int64_t tiles = call.sizes[0] * job.down * job.across;
      const int64_t workers = workers_for(tiles * places_ * inputs_ * outputs_);
      // Each block reads all the weights, so larger weights need larger blocks. With too few tiles for a block
      // each, the workers share one block.
      const int64_t tile_rows = own_kernels()->tile_rows;
      const int64_t wanted = tile_rows * (packed_.nbytes() < (1 << 20) ? 3 : packed_.nbytes() < (4 << 20) ? 4 : 8);
      const bool shares = tiles < wanted * workers;
      const int64_t blocks = shares ? 1 : pieces(pieces(tiles, wanted), workers) * workers;
      const int64_t room =
          places_ * (place_stride(pieces(tiles, blocks), inputs_) + place_stride(pieces(tiles, blocks), outputs_));
      const Scratch scratch(room * std::min(workers, blocks));
      run_tasks(blocks, workers, [&](int64_t block, int64_t worker) {
        const int64_t first = tiles * block / blocks;
        run_block(job, first, (tiles * (block + 1) / blocks) - first, scratch.data() + (worker * room),
                  shares ? workers : 1);
      });
    });
  }

 private:
  struct Job {
    at::Tensor input;
    kernels::Output output;
    int64_t rows;  // of the result
    int64_t columns;
    int64_t down;  // in tiles
    int64_t across;
  };

  // An odd number of cache lines, so that the places do not all fall into the same few sets of the cache.
  static int64_t place_stride(int64_t tiles, int64_t channels) { return (pieces(tiles * channels, 16) | 1) * 16; }

  void run_block(const Job& job, int64_t first, int64_t count, float* before, int64_t workers) const {
    const kernels::Kernels& own = *own_kernels();
    const int64_t before_stride = place_stride(count, inputs_);
    const int64_t after_stride = place_stride(count, outputs_);
    float* const after = before + (places_ * before_stride);
    const auto* const zeros = zeros_.const_data_ptr<float>();
    const auto* const data = job.input.const_data_ptr<float>();
    const kernels::Image first_image{data, job.input.size(2), job.input.size(3), inputs_};
    const auto each_tile = [&](const auto& visit) {
      run_tasks(workers, workers, [&](int64_t part, int64_t /*worker*/) {
        for (int64_t i = count * part / workers; i < count * (part + 1) / workers; ++i) {
          const int64_t line = (first + i) / job.across;
          visit(i, line / job.down, line % job.down * side_, (first + i) % job.across * side_);
        }
      });
    };
    each_tile([&](int64_t i, int64_t number, int64_t y, int64_t x) {
      kernels::Image image = first_image;
      image.data += number * image.rows * image.columns * inputs_;
      own.transform_input(side_, image, y - window_.padding[0], x - window_.padding[1], zeros,
                          before + (i * inputs_), before_stride);
    });
    const auto* const packed = packed_.const_data_ptr<float>();
    run_tasks(workers, workers, [&](int64_t part, int64_t /*worker*/) {
      for (int64_t place = places_ * part / workers; place < places_ * (part + 1) / workers; ++place) {
        own.multiply({before + (place * before_stride),
                      count,
                      inputs_,
                      inputs_,
                      packed + (place * packed_.stride(0)),
                      {after + (place * after_stride), outputs_, outputs_}});
      }
    });
    each_tile([&](int64_t i, int64_t number, int64_t y, int64_t x) {
      own.transform_output(side_, after + (i * outputs_), after_stride, std::min<int64_t>(side_, job.rows - y),
                           std::min<int64_t>(side_, job.columns - x), job.columns,
                           part_of(job.output, (((number * job.rows) + y) * job.columns) + x));
    });
  }

  int side_;
  int64_t places_;
  int64_t inputs_;
  int64_t outputs_;
  kernels::Window window_;
  at::Tensor bias_;
  at::Tensor zeros_;
  at::Tensor packed_;
};

}  // namespace

Compute by_winograd(const Layer& layer, int side) {
  const Geometry& geometry = layer.geometry;
  const int64_t lanes = own_kernels()->panel_width / 2;
  if (!layer.channels_last || !geometry.window || geometry.groups != 1 || geometry.inputs % lanes != 0 ||
      geometry.outputs % lanes != 0)
    return {};
  const kernels::Window& window = *geometry.window;
  for (const int axis : {0, 1}) {
    if (window.size[axis] != 3 || window.stride[axis] != 1 || window.dilation[axis] != 1) return {};
  }
  return Winograd(layer, window, side);
}

}  // namespace capi::runtime::program
