#include "declared/tensor_properties.h"

#include "runtime/refusals.h"

namespace capi::runtime {

int64_t tensor_dim(const at::Tensor& self) { return self.dim(); }

int64_t tensor_numel(const at::Tensor& self) { return self.numel(); }

// An expanded or sparse tensor can have more elements than any memory has bytes.
int64_t tensor_nbytes(const at::Tensor& self) {
  int64_t bytes = 0;
  if (__builtin_mul_overflow(self.numel(), self.element_size(), &bytes)) {
    throw InvalidArgument("self", "has ", self.numel(), " elements, whose size in bytes overflows");
  }
  return bytes;
}

std::vector<int64_t> tensor_sizes(const at::Tensor& self) { return self.sizes().vec(); }

std::vector<int64_t> tensor_strides(const at::Tensor& self) { return self.strides().vec(); }

at::ScalarType tensor_scalar_type(const at::Tensor& self) { return self.scalar_type(); }

at::Device tensor_device(const at::Tensor& self) { return self.device(); }

at::Layout tensor_layout(const at::Tensor& self) { return self.layout(); }

int64_t tensor_storage_offset(const at::Tensor& self) { return self.storage_offset(); }

bool tensor_is_contiguous(const at::Tensor& self, std::optional<at::MemoryFormat> memory_format) {
  return self.is_contiguous(memory_format.value_or(at::MemoryFormat::Contiguous));
}

}  // namespace capi::runtime
