#include "declared/tensor/dlpack_stream.h"

#include "declared/device/stream.h"
#include "declared/tensor/dlpack.h"
#include "runtime/base/refusals.h"
#include "runtime/device/toolkit.h"

namespace capi::runtime {
namespace {

constexpr int64_t kNoWaiting = -1;
constexpr int64_t kLegacyDefault = 1;
constexpr int64_t kPerThreadDefault = 2;

void make_wait(int64_t consumer, at::Device device) {
  const at::Stream producer = stream_current(device);
  if (consumer == kLegacyDefault) return stream_wait_stream(stream_default(device), producer);
  // Where the consumer's stream cannot be named, the host waits instead.
  if (consumer == kPerThreadDefault || toolkit_if_any() == nullptr) return stream_synchronize(producer);
  // NOLINTNEXTLINE(performance-no-int-to-ptr): DLPack passes the address as a number
  stream_wait_stream(cuda_stream_from_native(reinterpret_cast<void*>(consumer), device.index()), producer);
}

}  // namespace

DlPack tensor_to_dlpack_for_stream(const at::Tensor& self, std::optional<int64_t> stream) {
  const int64_t consumer = stream.value_or(self.is_cuda() ? kLegacyDefault : kNoWaiting);
  if (consumer != kNoWaiting && !self.is_cuda()) {
    throw InvalidArgument("stream", "is ", consumer, ", but a tensor on ", self.device(), " takes only None or -1");
  }
  if (consumer == 0 || consumer < kNoWaiting) {
    throw InvalidArgument("stream", "is ", consumer, ", which DLPack does not allow; the default stream is 1");
  }
  DlPack result = tensor_to_dlpack(self);  // first, since it may queue a copy
  if (consumer != kNoWaiting) make_wait(consumer, self.device());
  return result;
}

int64_t dlpack_stream(at::Device device) {
  if (!device.is_cuda()) return kNoWaiting;
  const at::Stream current = stream_current(device);
  return current == stream_default(device) ? kLegacyDefault
                                           : reinterpret_cast<int64_t>(cuda_stream_to_native(current));
}

}  // namespace capi::runtime
