#include "runtime/base/devices.h"

#include <ATen/Context.h>
#include <c10/core/impl/VirtualGuardImpl.h>

#include "process/cuda_presence.h"
#include "runtime/base/refusals.h"

namespace capi::runtime {

void need_cuda() {
  if (gpu_count() == 0) throw Unsupported(why_no_cuda());
}

void need_backend(at::DeviceType type) {
  if (type == at::kCUDA) need_cuda();
  if (!c10::impl::hasDeviceGuardImpl(type)) throw Unsupported(c10::str("this LibTorch has no backend for ", type));
}

at::Device existing_device(at::Device device, const char* argument) {
  need_backend(device.type());
  if (device.is_cpu() || device.is_meta()) return device.type();
  const c10::impl::VirtualGuardImpl backend(device.type());
  if (std::max<int>(device.index(), 0) >= backend.deviceCount()) {
    throw InvalidArgument(argument, "is on ", device, ", but there are ", static_cast<int>(backend.deviceCount()),
                          " such devices");
  }
  return device.has_index() ? device : backend.getDevice();
}

at::Device started_device(at::Device device, const char* argument) {
  device = existing_device(device, argument);
  if (device.is_cuda() || device.is_xpu()) at::globalContext().lazyInitDevice(device.type());
  return device;
}

at::Stream started_stream(at::Stream stream, const char* argument) {
  return at::Stream(at::Stream::UNSAFE, started_device(stream.device(), argument), stream.id());
}

at::Device started_gpu(std::optional<int64_t> index) {
  need_cuda();
  if (index && (*index < 0 || *index >= gpu_count())) {
    throw InvalidArgument("index", "is ", *index, ", but the GPUs are from 0 to ", gpu_count() - 1);
  }
  return started_device({at::kCUDA, static_cast<at::DeviceIndex>(index.value_or(-1))}, "index");
}

}  // namespace capi::runtime
