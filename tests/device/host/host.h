// These tests are linked to the stand-in, and ask it what LibTorch did. Each starts with the driver untouched.
#pragma once

#include <sys/wait.h>
#include <unistd.h>

#include "device/calls.h"
#include "device/stand_in/probe.h"

inline constexpr capi_device kGpu0{CAPI_DEVICE_CUDA, 0};
inline constexpr capi_device kGpu1{CAPI_DEVICE_CUDA, 1};
inline constexpr capi_device kCurrentGpu{CAPI_DEVICE_CUDA, -1};

// Whether the body ran without a failure in a forked child.
inline bool passes_in_a_child(const std::function<void()>& body) {
  std::fflush(nullptr);
  const pid_t child = fork();
  if (child == 0) {
    body();
    std::fflush(nullptr);
    _exit(testing::Test::HasFailure() ? 1 : 0);
  }
  int status = -1;
  waitpid(child, &status, 0);
  return status == 0;
}

// Those of the calls since the last look whose names begin so.
inline std::vector<stand_in::Call> calls_named(const std::string& prefix) {
  std::vector<stand_in::Call> calls = stand_in::take_calls();
  std::erase_if(calls, [&](const stand_in::Call& call) { return !call.name.starts_with(prefix); });
  return calls;
}

inline std::vector<std::string> names_of(const std::vector<stand_in::Call>& calls) {
  return c10::fmap(calls, [](const stand_in::Call& call) { return call.name; });
}

// Calls an operator through the library, and gives the launch that it came to.
inline stand_in::Call launch_one() {
  TENSOR tensor;
  EXPECT_OK(allocate(1, tensor.out()));
  stand_in::take_calls();
  EXPECT_OK(API(tensor_neg_)(tensor, nullptr));
  return calls_named("launch").at(0);
}

inline const void* native(const capi_stream& stream) {
  void* pointer = nullptr;
  EXPECT_OK(capi_cuda_stream_to_native(&stream, &pointer));
  return pointer;
}
