#include "declared/tensor/tensor_properties.h"

#include <torch/csrc/autograd/function.h>

#include "runtime/base/refusals.h"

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

int64_t tensor_size(const at::Tensor& self, int64_t dim) { return self.size(dim); }

int64_t tensor_stride(const at::Tensor& self, int64_t dim) { return self.stride(dim); }

int64_t tensor_element_size(const at::Tensor& self) { return self.element_size(); }

int64_t dtype_size(at::ScalarType dtype) { return static_cast<int64_t>(c10::elementSize(dtype)); }

std::vector<std::string> tensor_names(const at::Tensor& self) {
  std::vector<std::string> names(self.dim(), "*");
#if __has_include(<ATen/core/Dimname.h>)
  for (size_t i = 0; self.has_names() && i < names.size(); ++i)
    names[i] = self.names()[i].symbol().toUnqualString();
#endif
  return names;
}

bool tensor_has_names([[maybe_unused]] const at::Tensor& self) {
#if __has_include(<ATen/core/Dimname.h>)
  return self.has_names();
#else
  return false;
#endif
}

bool tensor_is_quantized(const at::Tensor& self) { return self.is_quantized(); }

bool tensor_is_nested(const at::Tensor& self) { return self.is_nested(); }

bool tensor_is_same(const at::Tensor& self, const at::Tensor& other) { return self.is_same(other); }

bool tensor_is_alias_of(const at::Tensor& self, const at::Tensor& other) {
  return self.has_storage() && other.has_storage() && self.is_alias_of(other);
}

at::Tensor tensor_base(const at::Tensor& self) { return self.is_view() ? at::Tensor(self._base()) : at::Tensor(); }

at::MemoryFormat tensor_suggest_memory_format(const at::Tensor& self) { return self.suggest_memory_format(); }

std::string tensor_grad_fn_name(const at::Tensor& self) { return self.grad_fn() ? self.grad_fn()->name() : ""; }

std::tuple<int64_t, int64_t> tensor_use_count(const at::Tensor& self) {
  return {self.use_count(), self.weak_use_count()};
}

}  // namespace capi::runtime
