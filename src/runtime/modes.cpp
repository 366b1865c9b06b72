#include "declared/modes.h"

#include <ATen/autocast_mode.h>
#include <c10/core/GradMode.h>
#include <c10/core/InferenceMode.h>
#include <c10/util/ScopeExit.h>

#include <algorithm>
#include <atomic>

#include "runtime/devices.h"
#include "runtime/refusals.h"
#include "runtime/thread_modes.h"

namespace capi::runtime {
namespace {

// No two modes have the same number, so one cannot be left on a thread that did not enter it.
std::atomic<int64_t> last_number{0};

// Remembers the modes as they are, for the caller to change.
int64_t enter(bool caches_casts = false) {
  const int64_t number = last_number.fetch_add(1, std::memory_order_relaxed) + 1;
  open_modes().push_back({number, ModeValues::of_this_thread(), caches_casts, std::nullopt});
  return number;
}

int64_t enter_grad(bool enabled) {
  const int64_t mode = enter();
  c10::GradMode::set_enabled(enabled);
  return mode;
}

int64_t enter_placement(Placement placement) {
  const int64_t mode = enter();
  auto withdraw = c10::make_scope_exit([] { open_modes().pop_back(); });
  placement.apply();
  withdraw.release();
  open_modes().back().placement = placement;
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
  const int64_t mode = enter();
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
  const int64_t mode = enter(starts_caching);
  at::autocast::set_autocast_enabled(device_type, enabled);
  at::autocast::set_autocast_cache_enabled(cache_casts);
  if (dtype) at::autocast::set_autocast_dtype(device_type, *dtype);
  return mode;
}

int64_t mode_enter_device(at::Device device) {
  return enter_placement({started_device(device, "device"), std::nullopt});
}

int64_t mode_enter_stream(at::Stream stream) {
  stream = started_stream(stream, "stream");
  return enter_placement({stream.device(), stream});
}

void mode_leave(int64_t mode) {
  OpenModes& modes = open_modes();
  if (!modes.empty() && modes.back().number == mode) return leave_modes(modes, modes.size() - 1);
  if (std::ranges::find(modes, mode, &OpenMode::number) != modes.end()) {
    throw InvalidArgument("mode", "has a mode open within it, which must be left first");
  }
  throw InvalidArgument("mode",
                        "is not open here: it has been left, or was entered on another thread, in another context "
                        "or outside this callback");
}

bool mode_grad_enabled() { return c10::GradMode::is_enabled(); }

bool mode_inference_enabled() { return c10::InferenceMode::is_enabled(); }

std::tuple<bool, at::ScalarType> mode_autocast_enabled(at::DeviceType device_type) {
  check_autocast_device(device_type);
  return {at::autocast::is_autocast_enabled(device_type), at::autocast::get_autocast_dtype(device_type)};
}

}  // namespace capi::runtime
