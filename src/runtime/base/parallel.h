#pragma once

#include <c10/util/FunctionRef.h>

#include <cstdint>

namespace capi::runtime {

// As at::parallel_for, which is inline and so would run on one thread unless we were linked to LibTorch's OpenMP.
void parallel_for(int64_t count, int64_t grain, c10::function_ref<void(int64_t begin, int64_t end)> body);

}  // namespace capi::runtime
