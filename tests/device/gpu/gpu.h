#pragma once

#include "device/calls.h"
#include "support/layers.h"
#include "support/places.h"

// The stand-in runs no kernels, so there the calls are made but what they compute is not looked at.
inline const bool kernels_run = rehearsal() != "stand-in";
#define OF_KERNELS(expectation) \
  if (kernels_run) {            \
    expectation;                \
  }

// The first GPU. In a rehearsal on the CPU it is that, and the cases that need more are skipped.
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

inline capi_stream new_stream() { return new_stream(c_device); }
