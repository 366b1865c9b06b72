#include "runtime/base/placement.h"

#include <c10/core/impl/VirtualGuardImpl.h>

namespace capi::runtime {

// The unchecked way does not make a CUDA context on a GPU that is only passed through.
void Placement::apply() {
  const c10::impl::VirtualGuardImpl backend(device_.type());
  device_before_ = backend.getDevice();
  if (stream_) stream_before_ = backend.exchangeStream(*stream_);
  backend.uncheckedSetDevice(device_);
}

void Placement::undo() const {
  const c10::impl::VirtualGuardImpl backend(device_.type());
  if (stream_before_) backend.exchangeStream(*stream_before_);
  backend.uncheckedSetDevice(device_before_);
}

}  // namespace capi::runtime
