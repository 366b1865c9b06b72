#include "declared/tensor/storage.h"

#include <ATen/ops/empty.h>

#include "runtime/base/capturing.h"
#include "runtime/base/refusals.h"
#include "runtime/base/transformed.h"

namespace capi::runtime {

// By way of a tensor, which starts the device and picks its allocator.
at::Storage storage_new(int64_t nbytes, std::optional<at::Device> device) {
  if (nbytes < 0) throw InvalidArgument("nbytes", "is negative");
  return at::empty({nbytes}, at::TensorOptions(at::kByte).device(device)).storage();
}

at::Storage tensor_storage(const at::Tensor& self) {
  if (is_wrapper(self)) throw InvalidArgument("self", "has no storage: it belongs to a transform");
  if (!self.has_storage()) throw InvalidArgument("self", "has no storage: its layout is ", self.layout());
  return self.storage();
}

int64_t storage_nbytes(const at::Storage& self) { return static_cast<int64_t>(self.nbytes()); }

at::Device storage_device(const at::Storage& self) { return self.device(); }

void* storage_data_ptr(const at::Storage& self) {
  before_lending_memory(self);
  return self.mutable_data();
}

}  // namespace capi::runtime
