#include "declared/stream.h"

#include <c10/core/impl/VirtualGuardImpl.h>

namespace capi::runtime {

at::Stream stream_current(at::Device device) {
  return c10::impl::VirtualGuardImpl(device.type()).getStream(device);
}

}  // namespace capi::runtime
