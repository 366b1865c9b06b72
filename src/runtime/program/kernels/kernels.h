// Our own float32 kernels. They run on one thread, work on plain memory, and are compiled once for each width of
// vector.
#pragma once

#include <cstdint>

namespace capi::runtime::kernels {

enum class Activation : uint8_t { None, Clamp, Gelu, GeluTanh, Tanh, Sigmoid, Silu, HardSwish };

struct Finish {
  Activation activation = Activation::None;
  float least = 0;  // the limits of Clamp
  float most = 0;
};

// Where rows of results go. Each value becomes activation(value + bias + residual).
struct Output {
  float* data;
  int64_t row_stride;
  int64_t columns;
  const float* bias = nullptr;
  const float* residual = nullptr;  // laid out like `data`
  Finish finish{};
};

// A times B. A row of A is made of `taps` runs of floats, which lets a convolution read its image where it lies.
struct Product {
  const float* a;
  int64_t rows;
  int64_t row_stride;
  int64_t run;
  const float* packed_b;
  Output output;
  const int64_t* row_offsets = nullptr;  // in place of row_stride
  const int64_t* tap_offsets = nullptr;
  int64_t taps = 1;
};

// With the channels last.
struct Image {
  const float* data;
  int64_t rows;
  int64_t columns;
  int64_t channels;
};

// For rows, and for columns.
struct Window {
  int64_t size[2];
  int64_t stride[2];
  int64_t padding[2];
  int64_t dilation[2];
};

struct Kernels {
  int64_t panel_width;  // a packed matrix has its columns in panels of this many, the last filled up with zeros
  int64_t tile_rows;

  void (*pack)(const float* b, int64_t depth, int64_t depth_stride, int64_t columns, int64_t column_stride,
               float* packed);
  void (*multiply)(const Product& product);

  // Winograd's transforms for a 3x3 filter and results of `side` by `side`, which is 2 or 4. A transformed tile has
  // (side + 2)^2 places, `place_stride` apart. `zeros` stands for a pixel outside the image.
  void (*transform_input)(int side, const Image& image, int64_t top, int64_t left, const float* zeros, float* tile,
                          int64_t place_stride);
  void (*transform_output)(int side, const float* tile, int64_t place_stride, int64_t rows, int64_t columns,
                           int64_t image_columns, const Output& output);

  // One row of the result, with `count` pixels. The weights have the channels last.
  void (*max_pool)(const Image& image, const Window& window, int64_t row, int64_t count, const Output& output);
  void (*depthwise)(const Image& image, const Window& window, const float* weights, int64_t row, int64_t count,
                    const Output& output);

  void (*layer_norm)(const float* row, int64_t count, const float* weight, const float* bias, float epsilon,
                     float* result);

  // In place, of scale * row + added. Either mask may be nullptr. A row that is masked whole becomes zeros.
  void (*softmax)(float* row, int64_t count, float scale, const float* added, const bool* allowed);
};

extern const Kernels kAvx2;
extern const Kernels kAvx512;

}  // namespace capi::runtime::kernels
