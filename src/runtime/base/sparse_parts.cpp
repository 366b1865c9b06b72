#include "runtime/base/sparse_parts.h"

#include <ATen/ops/_validate_sparse_compressed_tensor_args.h>
#include <ATen/ops/_validate_sparse_coo_tensor_args.h>

#include "process/out_of_memory.h"

namespace capi::runtime {

std::string sparse_fault(const at::Tensor& tensor) {
  if (tensor.is_meta()) return {};
  const std::vector<SparsePart> parts = sparse_parts(tensor);
  try {
    if (tensor.is_sparse()) {
      at::_validate_sparse_coo_tensor_args(parts[0].tensor, parts[1].tensor, tensor.sizes());
    } else if (!parts.empty()) {
      at::_validate_sparse_compressed_tensor_args(parts[0].tensor, parts[1].tensor, parts[2].tensor, tensor.sizes(),
                                                  tensor.layout());
    }
    return {};
  } catch (const c10::Error& failure) {
    if (is_out_of_memory(failure)) throw;
    return "is sparse with invalid indices: " + failure.msg();
  }
}

}  // namespace capi::runtime
