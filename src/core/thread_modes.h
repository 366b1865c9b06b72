// The modes that LibTorch keeps for each thread, as a value that a context can hold.
#pragma once

#include <c10/core/AutogradState.h>
#include <c10/core/ScalarType.h>
#include <c10/core/impl/LocalDispatchKeySet.h>

namespace capi {

// By default, those of a new thread.
struct ThreadModes {
  c10::AutogradState autograd{/*grad_mode=*/true, /*inference_mode=*/false, /*fw_grad_mode=*/true,
                              /*multithreading_enabled=*/true};
  c10::impl::LocalDispatchKeySet dispatch_keys{c10::impl::PODLocalDispatchKeySet{}};  // autocast and inference
  c10::ScalarType cpu_autocast_dtype = c10::ScalarType::BFloat16;
  c10::ScalarType cuda_autocast_dtype = c10::ScalarType::Half;
  bool autocast_cache = true;

  static ThreadModes of_this_thread() noexcept;
  void install() const noexcept;
};

}  // namespace capi
