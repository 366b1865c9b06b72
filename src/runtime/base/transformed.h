// Inside jvp, vjp and vmap, LibTorch wraps each tensor that an operator returns. A wrapper has no memory of its
// own.
#pragma once

#include <ATen/core/Tensor.h>
#include <c10/core/impl/LocalDispatchKeySet.h>

namespace capi::runtime {

inline bool in_a_transform() {
  return c10::impl::tls_is_dispatch_key_included(c10::DispatchKey::FuncTorchDynamicLayerFrontMode);
}

// Throws Unsupported inside one. `what` begins a sentence.
void refuse_in_a_transform(const char* what);

// While it lives, operators return plain tensors, and must be given plain ones.
class OutsideTransforms {
  c10::impl::ExcludeDispatchKeyGuard guard_{
      c10::DispatchKeySet({c10::DispatchKey::FuncTorchDynamicLayerFrontMode,
                           c10::DispatchKey::FuncTorchDynamicLayerBackMode, c10::DispatchKey::FuncTorchVmapMode})};
};

// The tensor with the same values, as far as the wrappers only track gradients.
at::Tensor without_gradient_wrappers(at::Tensor tensor);

// The plain tensor, which has the values of all the samples, with a dimension more for each vmap.
at::Tensor without_wrappers(at::Tensor tensor);

bool is_wrapper(const at::Tensor& tensor);
bool is_batched(const at::Tensor& tensor);

}  // namespace capi::runtime
