#include "declared/tensor/dlpack.h"

#include <ATen/DLConvertor.h>

#include <algorithm>

#include "declared/tensor/tensor_data.h"
#include "runtime/base/refusals.h"

namespace capi::runtime {
namespace {

// What tensor_from_buffer refuses, it says of arguments that this caller does not have.
at::Tensor over_memory(const DLTensor& tensor, at::TensorOptions options, HostContext owner) {
  const at::IntArrayRef sizes(tensor.shape, tensor.ndim);
  const bool empty = std::ranges::count(sizes, 0) > 0;
  if (tensor.data == nullptr && !empty) throw InvalidArgument("source", "has elements, but its data is NULL");

  // A stride that is never taken may be anything, and NumPy leaves a reversed one negative.
  std::vector<int64_t> strides;
  if (tensor.strides != nullptr) strides.assign(tensor.strides, tensor.strides + tensor.ndim);
  for (size_t i = 0; i < strides.size(); ++i) {
    if (strides[i] < 0 && (empty || sizes[i] == 1)) strides[i] = 1;
  }

  // DLPack does not tell the size of the memory.
  std::byte* const first = empty ? nullptr : static_cast<std::byte*>(tensor.data) + tensor.byte_offset;
  const Buffer memory(first, empty ? 0 : PTRDIFF_MAX);
  try {
    return tensor_from_buffer(memory, sizes,
                              strides.empty() ? std::nullopt : std::optional<at::IntArrayRef>(strides), options,
                              std::move(owner));
  } catch (const InvalidArgument& refusal) {
    throw InvalidArgument("source", "cannot be a tensor: '", refusal.argument, "' ", refusal.what());
  }
}

// Pinned host memory is the CPU's, as far as a tensor goes.
at::Device device_of(const DLTensor& tensor) {
  const DLDevice device = tensor.device;
  if (device.device_type == kDLCPU || device.device_type == kDLCUDAHost) return at::kCPU;
  if (device.device_id < 0 || device.device_id > std::numeric_limits<c10::DeviceIndex>::max()) {
    throw InvalidArgument("source", "has the device index ", device.device_id, ", which is out of range");
  }
  return at::dlDeviceToTorchDevice(device.device_type, static_cast<c10::DeviceIndex>(device.device_id),
                                   tensor.data);
}

}  // namespace

void CallDlPackDeleter::operator()(DLManagedTensorVersioned* tensor) const noexcept {
  if (tensor->deleter != nullptr) tensor->deleter(tensor);
}

DlPack tensor_to_dlpack(const at::Tensor& self) {
  if (self.requires_grad()) throw InvalidArgument("self", "requires a gradient; call detach first");
  if (self.is_nested() || self.is_quantized()) {
    throw InvalidArgument("self", "is nested or quantized, which DLPack cannot describe");
  }
  tensor_data_ptr(self);  // refuses a tensor whose memory does not hold its values
  // The result points at the sizes and strides of this alias, which no later in-place call can change.
  DlPack result(at::toDLPackVersioned(self.detach()));
  self.storage().unsafeGetStorageImpl()->set_resizable(false);
  return result;
}

at::Tensor tensor_from_dlpack(DlPack source) {
  // Of another major version, only the version and the deleter may be read.
  if (source->version.major != DLPACK_MAJOR_VERSION) {
    throw InvalidArgument("source", "has the DLPack version ", source->version.major, ".", source->version.minor,
                          ", but only ", DLPACK_MAJOR_VERSION, ".x can be read");
  }
  const DLTensor tensor = source->dl_tensor;
  if (tensor.ndim < 0) throw InvalidArgument("source", "has a negative number of dimensions");
  if (tensor.ndim > 0 && tensor.shape == nullptr) throw InvalidArgument("source", "has dimensions, but no shape");
  const auto options = at::TensorOptions(at::toScalarType(tensor.dtype)).device(device_of(tensor));
  const auto release = [](void* held) { CallDlPackDeleter()(static_cast<DLManagedTensorVersioned*>(held)); };
  return over_memory(tensor, options, HostContext(source.release(), release));
}

}  // namespace capi::runtime
