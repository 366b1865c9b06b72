#include "process/out_of_memory.h"

#include <c10/util/Exception.h>

#include <new>
#include <string_view>

namespace capi {

// The CPU allocator has no exception type of its own, and TorchScript and autograd rethrow only the text.
bool is_out_of_memory(const std::exception& failure) {
  const auto* const libtorchs = dynamic_cast<const c10::Error*>(&failure);
  const std::string_view message = libtorchs != nullptr ? libtorchs->msg().c_str() : failure.what();
  return dynamic_cast<const c10::OutOfMemoryError*>(&failure) != nullptr ||
         dynamic_cast<const std::bad_alloc*>(&failure) != nullptr ||
         message.find("DefaultCPUAllocator: can't allocate memory") != std::string_view::npos ||
         message.find("DefaultCPUAllocator: not enough memory") != std::string_view::npos;
}

}  // namespace capi
