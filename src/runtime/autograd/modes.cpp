#include "declared/autograd/modes.h"

#include <ATen/autocast_mode.h>
#include <c10/core/GradMode.h>
#include <c10/core/InferenceMode.h>

#include <algorithm>

#include "runtime/base/refusals.h"
#include "runtime/base/thread_modes.h"

namespace capi::runtime {
namespace {

int64_t enter_grad(bool enabled) {
  const int64_t mode = push_mode();
  c10::GradMode::set_enabled(enabled);
  return mode;
}

ModeValues values_in_inference(bool enabled) {
  const c10::InferenceMode inference(enabled);
  return ModeValues::of_this_thread();
}

void check_autocast_device(at::DeviceType type) {
  if (type != at::kCPU && type != at::kCUDA) {
    throw InvalidArgument("device_type", "is ", type, ", but autocast is for cpu and cuda");
  }
}

}  // namespace

int64_t mode_enter_no_grad() { return enter_grad(false); }

int64_t mode_enter_enable_grad() { return enter_grad(true); }

int64_t mode_enter_inference(bool enabled) {
  const int64_t mode = push_mode();
  values_in_inference(enabled).install();
  return mode;
}

int64_t mode_enter_autocast(at::DeviceType device_type, std::optional<at::ScalarType> dtype, bool enabled,
                            bool cache_casts) {
  check_autocast_device(device_type);
  if (dtype && dtype != at::kBFloat16 && dtype != at::kHalf) {
    throw InvalidArgument("dtype", "is ", c10::getDtypeNames(*dtype).first, ", not bfloat16 or float16");
  }
  // As in Python, the cache lasts until the outermost mode that uses it ends.
  const bool starts_caching = cache_casts && std::ranges::none_of(open_modes(), &OpenMode::caches_casts);
  if (starts_caching) at::autocast::clear_cache();  // of a context or thread that ended with its mode open
  const int64_t mode = push_mode(starts_caching);
  at::autocast::set_autocast_enabled(device_type, enabled);
  at::autocast::set_autocast_cache_enabled(cache_casts);
  if (dtype) at::autocast::set_autocast_dtype(device_type, *dtype);
  return mode;
}

bool mode_grad_enabled() { return c10::GradMode::is_enabled(); }

bool mode_inference_enabled() { return c10::InferenceMode::is_enabled(); }

std::tuple<bool, at::ScalarType> mode_autocast_enabled(at::DeviceType device_type) {
  check_autocast_device(device_type);
  return {at::autocast::is_autocast_enabled(device_type), at::autocast::get_autocast_dtype(device_type)};
}

}  // namespace capi::runtime
