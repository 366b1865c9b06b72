// Winograd's minimal filtering, F(2x2, 3x3) and F(4x4, 3x3), as Lavin and Gray apply it to convolutions (2016).
#pragma once

#include "runtime/program/kernels/activations.h"

namespace capi::runtime::kernels {
namespace {

[[gnu::always_inline]] inline void to_places(const Floats (&d)[4], Floats (&t)[4]) {
  t[0] = d[0] - d[2];
  t[1] = d[1] + d[2];
  t[2] = d[2] - d[1];
  t[3] = d[1] - d[3];
}

[[gnu::always_inline]] inline void to_places(const Floats (&d)[6], Floats (&t)[6]) {
  t[0] = (4 * d[0]) - (5 * d[2]) + d[4];
  t[1] = (d[4] - (4 * d[2])) + (d[3] - (4 * d[1]));
  t[2] = (d[4] - (4 * d[2])) - (d[3] - (4 * d[1]));
  t[3] = (d[4] - d[2]) + (2 * (d[3] - d[1]));
  t[4] = (d[4] - d[2]) - (2 * (d[3] - d[1]));
  t[5] = (4 * d[1]) - (5 * d[3]) + d[5];
}

[[gnu::always_inline]] inline void to_results(const Floats (&m)[4], Floats (&y)[2]) {
  y[0] = m[0] + m[1] + m[2];
  y[1] = m[1] - m[2] - m[3];
}

[[gnu::always_inline]] inline void to_results(const Floats (&m)[6], Floats (&y)[4]) {
  y[0] = m[0] + (m[1] + m[2]) + (m[3] + m[4]);
  y[1] = (m[1] - m[2]) + (2 * (m[3] - m[4]));
  y[2] = (m[1] + m[2]) + (4 * (m[3] + m[4]));
  y[3] = (m[1] - m[2]) + (8 * (m[3] - m[4])) + m[5];
}

// The number of channels is a multiple of the lanes, here and below.
template <int Span>
void transform_input_of(const Image& image, int64_t top, int64_t left, const float* zeros, float* tile,
                        int64_t place_stride) {
  const float* pixels[Span][Span];
  for (int64_t y = top; y < top + Span; ++y) {
    for (int64_t x = left; x < left + Span; ++x) {
      const bool inside = y >= 0 && y < image.rows && x >= 0 && x < image.columns;
      pixels[y - top][x - left] = inside ? image.data + (((y * image.columns) + x) * image.channels) : zeros;
    }
  }
  for (int64_t channel = 0, end = image.channels; channel < end; channel += kLanes) {
    Floats half[Span][Span];
    Floats line[Span];
    Floats done[Span];
    for (int y = 0; y < Span; ++y) {
      for (int x = 0; x < Span; ++x) line[x] = load(pixels[y][x] + channel);
      to_places(line, half[y]);
    }
    for (int x = 0; x < Span; ++x) {
      for (int y = 0; y < Span; ++y) line[y] = half[y][x];
      to_places(line, done);
      for (int y = 0; y < Span; ++y) store(tile + (((y * Span) + x) * place_stride) + channel, done[y]);
    }
  }
}

template <int Side>
void transform_output_of(const float* tile, int64_t place_stride, int64_t rows, int64_t columns,
                         int64_t image_columns, const Output output) {
  constexpr int kSpan = Side + 2;
  for (int64_t channel = 0; channel + kLanes <= output.columns; channel += kLanes) {
    Floats half[kSpan][Side];
    Floats line[kSpan];
    Floats done[Side];
    for (int x = 0; x < kSpan; ++x) {
      for (int y = 0; y < kSpan; ++y) line[y] = load(tile + (((y * kSpan) + x) * place_stride) + channel);
      to_results(line, half[x]);
    }
    for (int y = 0; y < Side && y < rows; ++y) {
      for (int x = 0; x < kSpan; ++x) line[x] = half[x][y];
      to_results(line, done);
      for (int x = 0; x < Side && x < columns; ++x)
        emit(output, ((y * image_columns) + x) * output.row_stride, channel, done[x]);
    }
  }
  activate(output.finish.activation, output.data, rows, image_columns * output.row_stride,
           columns * output.row_stride);
}

inline void transform_input(int side, const Image& image, int64_t top, int64_t left, const float* zeros,
                            float* tile, int64_t place_stride) {
  (side == 2 ? transform_input_of<4> : transform_input_of<6>)(image, top, left, zeros, tile, place_stride);
}

inline void transform_output(int side, const float* tile, int64_t place_stride, int64_t rows, int64_t columns,
                             int64_t image_columns, const Output& output) {
  (side == 2 ? transform_output_of<2> : transform_output_of<4>)(tile, place_stride, rows, columns, image_columns,
                                                                output);
}

}  // namespace
}  // namespace capi::runtime::kernels
