#include "runtime/bounds.h"

#include <ATen/EmptyTensor.h>

namespace capi::runtime {

bool overruns_storage(const at::Tensor& tensor) noexcept {
  try {
    return at::detail::computeStorageNbytes(tensor.sizes(), tensor.strides(), tensor.itemsize(),
                                            tensor.storage_offset()) > tensor.storage().nbytes();
  } catch (const std::exception&) {
    return true;  // its extent overflows
  }
}

}  // namespace capi::runtime
