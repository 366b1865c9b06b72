#include "process/out_of_memory.h"

#include <c10/util/Exception.h>

#include <algorithm>
#include <array>
#include <new>
#include <string_view>

namespace capi {

// Only the GPU's allocator has an exception type of its own, and TorchScript and autograd rethrow only the text.
bool is_out_of_memory(const std::exception& failure) {
  const auto* const libtorchs = dynamic_cast<const c10::Error*>(&failure);
  const std::string_view message = libtorchs != nullptr ? libtorchs->msg().c_str() : failure.what();
  constexpr std::array kTexts = {"DefaultCPUAllocator: can't allocate memory",
                                 "DefaultCPUAllocator: not enough memory", "CUDA out of memory",
                                 "CUDA error: out of memory", "CUBLAS_STATUS_ALLOC_FAILED"};
  return dynamic_cast<const c10::OutOfMemoryError*>(&failure) != nullptr ||
         dynamic_cast<const std::bad_alloc*>(&failure) != nullptr ||
         std::ranges::any_of(kTexts,
                             [&](const char* text) { return message.find(text) != std::string_view::npos; });
}

}  // namespace capi
