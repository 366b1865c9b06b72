#include "declared/device/stream.h"

#include <c10/core/impl/VirtualGuardImpl.h>

#include "declared/device/event.h"
#include "runtime/base/devices.h"
#include "runtime/base/refusals.h"
#include "runtime/device/event.h"
#include "runtime/device/on_device.h"
#include "runtime/device/toolkit.h"

namespace capi::runtime {

using Backend = c10::impl::VirtualGuardImpl;

at::Stream stream_current(at::Device device) {
  device = started_device(device, "device");
  const OnDevice current(device);
  return Backend(device.type()).getStream(device);
}

at::Stream stream_default(at::Device device) {
  return at::Stream(at::Stream::DEFAULT, started_device(device, "device"));
}

at::Stream stream_new(at::Device device, bool high_priority) {
  device = started_device(device, "device");
  const OnDevice current(device);
  return Backend(device.type()).getNewStream(device, high_priority ? -1 : 0);
}

bool stream_is_done(at::Stream self) { return started_stream(self, "self").query(); }

void stream_synchronize(at::Stream self) { started_stream(self, "self").synchronize(); }

void stream_wait_stream(at::Stream self, at::Stream other) {
  if (self.device_type() != other.device_type()) {
    throw InvalidArgument("other", "is on ", other.device(), ", and a stream on ", self.device(),
                          " cannot wait for it");
  }
  self = started_stream(self, "self");
  other = started_stream(other, "other");
  if (self == other) return;
  Event event(other.device_type(), c10::EventFlag::PYTORCH_DEFAULT);
  event_record(event, other);
  stream_wait_event(self, event);
}

at::Stream cuda_stream_from_native(void* native, std::optional<int64_t> index) {
  const Toolkit& cuda = toolkit();
  const at::Device device = started_gpu(index);
  // LibTorch would take cudaStreamLegacy, which is 1, for the first of its pool.
  return reinterpret_cast<uintptr_t>(native) <= 1 ? stream_default(device) : cuda.from_native(native, device);
}

void* cuda_stream_to_native(at::Stream self) {
  const Toolkit& cuda = toolkit();
  if (!self.device().is_cuda()) throw InvalidArgument("self", "is on ", self.device(), ", not on a GPU");
  return cuda.to_native(started_stream(self, "self"));
}

}  // namespace capi::runtime
