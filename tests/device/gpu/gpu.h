#pragma once

#include "support/layers.h"

using TypeParam = Managed;

// The first GPU. In a rehearsal it is the CPU, and the cases that need more are skipped.
inline at::Device device = at::kCPU;
inline capi_device c_device{CAPI_DEVICE_CPU, -1};

class AnyDevice : public NoLeaks {};

class Gpu : public NoLeaks {
 protected:
  void SetUp() override {
    if (!device.is_cuda()) GTEST_SKIP();
  }

  // Keeps the current stream busy for a good while, so that work on another that does not wait for it comes first.
  static void dawdle() {
    const at::Tensor large = at::ones({4096, 4096}, at::device(device).dtype(at::kDouble));
    for (int i = 0; i < 20; ++i) large.mm(large);
  }
};

// Holds a stream's mode.
class OnStream {
 public:
  explicit OnStream(const capi_stream& stream) { EXPECT_OK(capi_mode_enter_stream(&stream, &mode_)); }
  OnStream(const OnStream&) = delete;
  ~OnStream() { EXPECT_OK(capi_mode_leave(mode_)); }

 private:
  int64_t mode_ = 0;
};

inline capi_stream new_stream() {
  capi_stream stream{};
  EXPECT_OK(capi_stream_new(&c_device, false, &stream));
  return stream;
}
