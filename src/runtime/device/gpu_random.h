// The random number generators of the GPUs.
#pragma once

#include <ATen/core/Generator.h>

#include <optional>
#include <vector>

namespace capi::runtime {

// Seeds the default generator of one GPU, or of all. Until LibTorch first uses a GPU the seed is only remembered,
// as in Python, because setting it would start the driver.
void seed_gpus(std::optional<at::DeviceIndex> index, uint64_t seed);

// A CUDA graph must be told beforehand of each generator that its work draws from. This keeps track of a new one,
// if it is a GPU's, and returns it.
at::Generator tracked(at::Generator generator);
std::vector<at::Generator> tracked_generators(at::Device device);

}  // namespace capi::runtime
