#include "core/thread_modes.h"

#include <ATen/autocast_mode.h>

namespace capi {

ThreadModes ThreadModes::of_this_thread() noexcept {
  return {c10::AutogradState::get_tls_state(), c10::impl::tls_local_dispatch_key_set(),
          at::autocast::get_autocast_dtype(c10::kCPU), at::autocast::get_autocast_dtype(c10::kCUDA),
          at::autocast::is_autocast_cache_enabled()};
}

void ThreadModes::install() const noexcept {
  c10::AutogradState::set_tls_state(autograd);
  c10::impl::_force_tls_local_dispatch_key_set(dispatch_keys);
  at::autocast::set_autocast_dtype(c10::kCPU, cpu_autocast_dtype);
  at::autocast::set_autocast_dtype(c10::kCUDA, cuda_autocast_dtype);
  at::autocast::set_autocast_cache_enabled(autocast_cache);
}

}  // namespace capi
