#include "runtime/base/devices.h"

#include <ATen/Context.h>
#include <c10/core/impl/VirtualGuardImpl.h>

#include "process/cuda_presence.h"
#include "runtime/base/refusals.h"

namespace capi::runtime {

void need_cuda() {
  if (gpu_count() == 0) throw Unsupported(why_no_cuda());
  if (lost_gpus_in_a_fork()) {
    throw Unsupported(
        "this process was forked from one that had used a GPU, and CUDA does not survive that; "
        "fork before the first use, or exec");
  }
}

void need_possible_cuda() {
  if (known_gpu_count() == 0) throw Unsupported(why_no_cuda());
}

at::Device possible_device(at::Device device, const char* argument) {
  if (!device.is_cuda()) return existing_device(device, argument);
  need_possible_cuda();
  if (const std::optional<int> count = known_gpu_count(); count && device.index() >= *count)
    throw InvalidArgument(argument, "is on ", device, ", but there are ", *count, " such devices");
  if (device.has_index()) return device;
  return gpus_have_started() ? existing_device(device, argument)
                             : at::Device(at::kCUDA, static_cast<at::DeviceIndex>(hosts_current_gpu()));
}

at::Device possible_gpu(std::optional<int64_t> index) {
  need_possible_cuda();
  const int count = known_gpu_count().value_or(std::numeric_limits<at::DeviceIndex>::max() + 1);
  if (index && (*index < 0 || *index >= count))
    throw InvalidArgument("index", "is ", *index, ", but the GPUs are from 0 to ", count - 1);
  return possible_device({at::kCUDA, static_cast<at::DeviceIndex>(index.value_or(-1))}, "index");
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
  return started_device(possible_gpu(index), "index");
}

}  // namespace capi::runtime
