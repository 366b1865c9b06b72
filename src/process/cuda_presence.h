// Whether there is a GPU to use.
#pragma once

namespace capi {

int gpu_count();

// For a count of 0: what is missing, as a clause.
const char* why_no_cuda();

}  // namespace capi
