#include "runtime/base/bounds.h"

#include <ATen/EmptyTensor.h>

#include "runtime/base/refusals.h"

namespace capi::runtime {

bool overruns_storage(const at::Tensor& tensor) noexcept {
  try {
    return at::detail::computeStorageNbytes(tensor.sizes(), tensor.strides(), tensor.itemsize(),
                                            tensor.storage_offset()) > tensor.storage().nbytes();
  } catch (const std::exception&) {
    return true;  // its extent overflows
  }
}

void check_bounds(const at::Tensor& self) {
  if (overruns_storage(self))
    throw InvalidArgument("self", "reaches beyond its storage, as after a resize that failed");
}

}  // namespace capi::runtime
