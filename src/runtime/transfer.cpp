// The wrappers do the work of moving between the layers: here an object is the same in both.
#include "declared/transfer.h"

namespace capi::runtime {

at::Tensor tensor_from_unmanaged(const at::Tensor& source) { return source; }
at::Tensor tensor_to_unmanaged(const at::Tensor& self) { return self; }

at::Generator generator_from_unmanaged(at::Generator source) { return source; }
at::Generator generator_to_unmanaged(at::Generator self) { return self; }

at::Storage storage_from_unmanaged(const at::Storage& source) { return source; }
at::Storage storage_to_unmanaged(const at::Storage& self) { return self; }

}  // namespace capi::runtime
