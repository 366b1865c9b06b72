#include "declared/device/device_modes.h"

#include <c10/util/ScopeExit.h>

#include "runtime/base/devices.h"
#include "runtime/base/thread_modes.h"

namespace capi::runtime {
namespace {

int64_t enter_placement(Placement placement) {
  const int64_t mode = push_mode();
  auto withdraw = c10::make_scope_exit([] { open_modes().pop_back(); });
  placement.apply();
  withdraw.release();
  open_modes().back().placement = placement;
  return mode;
}

}  // namespace

int64_t mode_enter_device(at::Device device) {
  return enter_placement({started_device(device, "device"), std::nullopt});
}

int64_t mode_enter_stream(at::Stream stream) {
  stream = started_stream(stream, "stream");
  return enter_placement({stream.device(), stream});
}

}  // namespace capi::runtime
