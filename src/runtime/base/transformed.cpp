#include "runtime/base/transformed.h"

#include <ATen/functorch/BatchedTensorImpl.h>
#include <ATen/functorch/TensorWrapper.h>

#include "runtime/base/refusals.h"

namespace capi::runtime {

void refuse_in_a_transform(const char* what) {
  if (in_a_transform())
    throw Unsupported(std::string(what) + " cannot be used inside autograd_jvp, autograd_vjp or autograd_vmap");
}

at::Tensor without_gradient_wrappers(at::Tensor tensor) {
  while (const auto* wrapper = at::functorch::maybeGetTensorWrapper(tensor)) tensor = at::Tensor(wrapper->value());
  return tensor;
}

at::Tensor without_wrappers(at::Tensor tensor) {
  tensor = without_gradient_wrappers(std::move(tensor));
  const auto* const batched = at::functorch::maybeGetBatchedImpl(tensor);
  return batched != nullptr ? without_wrappers(batched->value()) : tensor;
}

bool is_wrapper(const at::Tensor& tensor) {
  return tensor.key_set().has_any(
      c10::DispatchKeySet({c10::DispatchKey::FuncTorchGradWrapper, c10::DispatchKey::FuncTorchBatched}));
}

bool is_batched(const at::Tensor& tensor) { return at::functorch::isBatchedTensor(tensor); }

}  // namespace capi::runtime
