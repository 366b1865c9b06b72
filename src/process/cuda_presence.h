// Whether there is a GPU to use.
#pragma once

#include <optional>

namespace capi {

// This starts the driver, after which a forked child cannot use the GPUs.
int gpu_count();

// The rest do not start it.

// Nothing if only the driver could tell.
std::optional<int> known_gpu_count();

// Whether LibTorch has set itself up for the GPUs.
bool gpus_have_started();

// Whether it did so in a process that then forked this one.
bool lost_gpus_in_a_fork() noexcept;

// The GPU that the host's own CUDA code has made current on this thread, or else 0.
int hosts_current_gpu();

// For a count of 0: what is missing, as a clause.
const char* why_no_cuda();

}  // namespace capi
