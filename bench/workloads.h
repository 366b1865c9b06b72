// Whole steps of work. workloads_stock.cpp does them in C++ with no torch-capi in the process, and
// workloads_capi.cpp through the managed layer.
#pragma once

#include <cstdint>
#include <functional>

// These turns are not timed, and give a number that depends on all their results.
constexpr int64_t kWarmUpTurns = 3;

using Step = std::function<double(int64_t turn)>;

// Forward and backward of two 32-channel convolutions with batch norm, on the first `batch(turn)` of 64x3x64x64.
Step convolutions(int64_t (*batch)(int64_t turn));

// Five operators on 16 million floats.
Step pointwise();

// Forward, backward and Adam on a 784-512-512-10 network, with a batch of 128.
Step adam();

constexpr int64_t kPointwiseCount = 16'000'000;
