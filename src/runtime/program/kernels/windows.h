// Windows that slide over each channel by itself.
#pragma once

#include "runtime/program/kernels/activations.h"

namespace capi::runtime::kernels {
namespace {

// The taps of a window that lie inside the image, along one axis.
struct Taps {
  int64_t origin;
  int64_t first = 0;
  int64_t end;

  Taps(const Window& window, int axis, int64_t place, int64_t size)
      : origin((place * window.stride[axis]) - window.padding[axis]), end(window.size[axis]) {
    while (first < end && origin + (first * window.dilation[axis]) < 0) ++first;
    while (first < end && origin + ((end - 1) * window.dilation[axis]) >= size) --end;
  }
};

// `fold` takes the value so far, a pixel's channels, and the place of their weights. Four vectors go together, so
// that the CPU need not wait for each sum.
template <class Fold>
void slide(const Image image, const Window window, int64_t row, int64_t count, const Output output, float start,
           Fold fold) {
  const Taps ys(window, 0, row, image.rows);
  for (int64_t pixel = 0; pixel < count; ++pixel) {
    const Taps xs(window, 1, pixel, image.columns);
    const auto some_channels = [&]<int Vectors>(int64_t channel, int64_t left) {
      Floats values[Vectors];
      for (Floats& value : values) value = all(start);
      for (int64_t y = ys.first; y < ys.end; ++y) {
        const int64_t line = ((ys.origin + (y * window.dilation[0])) * image.columns) + xs.origin;
        for (int64_t x = xs.first; x < xs.end; ++x) {
          const float* const from = image.data + ((line + (x * window.dilation[1])) * image.channels) + channel;
          const int64_t weight = (((y * window.size[1]) + x) * image.channels) + channel;
          for (int i = 0; i < Vectors; ++i)
            values[i] = fold(values[i], load(from + (i * kLanes), left), weight + (i * kLanes), left);
        }
      }
      for (int i = 0; i < Vectors; ++i) emit(output, pixel * image.channels, channel + (i * kLanes), values[i]);
    };
    int64_t channel = 0;
    for (; channel + (4 * kLanes) <= image.channels; channel += 4 * kLanes)
      some_channels.template operator()<4>(channel, kLanes);
    for (; channel < image.channels; channel += kLanes)
      some_channels.template operator()<1>(channel, image.channels - channel);
  }
  activate(output.finish.activation, output.data, 1, 0, count * image.channels);
}

inline void max_pool(const Image& image, const Window& window, int64_t row, int64_t count, const Output& output) {
  slide(image, window, row, count, output, -kInfinity,
        [](Floats most, Floats pixel, int64_t, int64_t) { return larger(most, pixel); });
}

inline void depthwise(const Image& image, const Window& window, const float* weights, int64_t row, int64_t count,
                      const Output& output) {
  slide(image, window, row, count, output, 0, [=](Floats total, Floats pixel, int64_t place, int64_t left) {
    return total + (pixel * load(weights + place, left));
  });
}

}  // namespace
}  // namespace capi::runtime::kernels
