// The product of matrices, a tile of results at a time. The tile stays in registers for the whole sum.
#pragma once

#include "runtime/program/kernels/activations.h"

namespace capi::runtime::kernels {
namespace {

inline constexpr int64_t kPanelWidth = 2 * kLanes;
inline constexpr int kTileRows = kLanes == 8 ? 6 : 8;  // AVX2 has 16 registers

inline void pack(const float* b, int64_t depth, int64_t depth_stride, int64_t columns, int64_t column_stride,
                 float* packed) {
  for (int64_t first = 0; first < columns; first += kPanelWidth) {
    const int64_t count = least(kPanelWidth, columns - first);
    for (int64_t k = 0; k < depth; ++k, packed += kPanelWidth) {
      const float* const from = b + (k * depth_stride) + (first * column_stride);
      if (count == kPanelWidth && column_stride == 1) {
        __builtin_memcpy(packed, from, sizeof(float) * kPanelWidth);
      } else {
        for (int64_t i = 0; i < kPanelWidth; ++i) packed[i] = i < count ? from[i * column_stride] : 0;
      }
    }
  }
}

// With few rows, the time goes on waiting for the weights. So each tile fetches its share of the next panel.
struct Prefetch {
  uintptr_t address;
  int64_t step;
};

template <int Rows>
[[gnu::noinline]] void multiply_tile(const Product& product, int64_t row, int64_t column, const float* panel,
                                     Prefetch ahead) {
  const float* a[Rows];
  for (int r = 0; r < Rows; ++r)
    a[r] = product.a +
           (product.row_offsets != nullptr ? product.row_offsets[row + r] : (row + r) * product.row_stride);
  Floats left[Rows] = {};
  Floats right[Rows] = {};
  for (int64_t tap = 0; tap < product.taps; ++tap) {
    const int64_t first = product.tap_offsets != nullptr ? product.tap_offsets[tap] : 0;
    const int64_t end = first + product.run;
#pragma GCC unroll 2
    for (int64_t k = first; k < end; ++k, panel += kPanelWidth, ahead.address += ahead.step) {
      __builtin_prefetch(reinterpret_cast<const void*>(ahead.address), 0, 2);  // NOLINT(performance-no-int-to-ptr)
      const Floats b_left = load(panel);
      const Floats b_right = load(panel + kLanes);
#pragma GCC unroll 8
      for (int r = 0; r < Rows; ++r) {
        left[r] += a[r][k] * b_left;
        right[r] += a[r][k] * b_right;
      }
    }
  }
  const Output output = product.output;
  if (output.columns - column >= kPanelWidth) {
#pragma GCC unroll 8
    for (int r = 0; r < Rows; ++r) {
      emit(output, (row + r) * output.row_stride, column, left[r]);
      emit(output, (row + r) * output.row_stride, column + kLanes, right[r]);
    }
    return;
  }
  float sums[Rows][kPanelWidth];
#pragma GCC unroll 8
  for (int r = 0; r < Rows; ++r) {
    store(sums[r], left[r]);
    store(sums[r] + kLanes, right[r]);
  }
#pragma GCC unroll 1
  for (int r = 0; r < Rows; ++r) {
    for (int64_t i = column; i < output.columns; i += kLanes)
      emit(output, (row + r) * output.row_stride, i, load(sums[r] + i - column));
  }
}

template <int Rows = kTileRows>
void multiply_rows(int64_t rows, const Product& product, int64_t row, int64_t column, const float* panel,
                   Prefetch ahead) {
  if (rows == Rows) return multiply_tile<Rows>(product, row, column, panel, ahead);
  if constexpr (Rows > 1) multiply_rows<Rows - 1>(rows, product, row, column, panel, ahead);
}

inline void multiply(const Product& product) {
  const Output& output = product.output;
  const int64_t depth = product.taps * product.run;
  const int64_t tiles = (product.rows + kTileRows - 1) / kTileRows;
  if (tiles == 0) return;
  const int64_t step = ((4 * kPanelWidth) + tiles - 1) / tiles;
  // The tiles are of about one height, since a low one cannot keep the multipliers busy.
  const int64_t height = product.rows / tiles;
  const int64_t higher = product.rows % tiles;
  for (int64_t column = 0; column < output.columns; column += kPanelWidth) {
    const float* const panel = product.packed_b + (column * depth);
    Prefetch ahead{reinterpret_cast<uintptr_t>(panel + (kPanelWidth * depth)), step};
    for (int64_t tile = 0, row = 0; tile < tiles; ++tile, ahead.address += step * depth) {
      const int64_t rows = height + (tile < higher ? 1 : 0);
      multiply_rows(rows, product, row, column, panel, ahead);
      row += rows;
    }
  }
  activate(output.finish.activation, output.data, product.rows, output.row_stride, output.columns);
}

}  // namespace
}  // namespace capi::runtime::kernels
