// Between THC's tensors and unmanaged handles, which are pointers to LibTorch's TensorImpl.
#include "core/handle_bit.h"
#include "thc/geometry.h"
#include "thc/tensors.h"

namespace capi::thc {
namespace {

capi_u_tensor to_unmanaged(const Call& call, const Operand& self) {
  const at::Tensor placed = self->storage().nbytes() == 0 ? self->to(call.device()) : *self;
  return reinterpret_cast<capi_u_tensor>(view_of(placed).unsafeReleaseTensorImpl());
}

Made from_unmanaged(const Call& call, const Pointer<capi_u_tensor_object>& handle) {
  if (looks_managed(handle.operator->())) handle.refuse("is a managed handle, not an unmanaged one");
  using Reference = c10::intrusive_ptr<c10::TensorImpl, c10::UndefinedTensorImpl>;
  const at::Tensor tensor(Reference::reclaim_copy(reinterpret_cast<c10::TensorImpl*>(handle.pointer)));
  if (tensor.scalar_type() != call.kind.dtype)
    handle.refuse("holds ", tensor.scalar_type(), ", not ", call.kind.dtype);
  if (tensor.device().type() != call.device().type()) {
    handle.refuse("is on ", tensor.device(), ", but the state is on ", call.device());
  }
  if (tensor.layout() != at::kStrided || tensor.is_nested() || !tensor.has_storage())
    handle.refuse("is not strided");
  if (tensor.is_neg() || tensor._is_zerotensor() || (tensor.numel() > 0 && tensor.storage().data() == nullptr)) {
    handle.refuse("does not have its elements in memory as they are; clone it first");
  }
  return make(call, view_of(tensor));
}

}  // namespace
}  // namespace capi::thc

using namespace capi::thc;

#define THC_GENERIC_FILE "thc/generic/bridge.h"
#include "THC/THCGenerateAllTypes.h"
