#include "runtime/base/placement.h"

#include <c10/core/impl/VirtualGuardImpl.h>

namespace capi::runtime {

void Placement::apply() {
  const c10::impl::VirtualGuardImpl backend(device_.type());
  device_before_ = backend.getDevice();
  backend.setDevice(device_);
  if (stream_) stream_before_ = backend.exchangeStream(*stream_);
}

// The unchecked way does not create a CUDA context on a GPU that has none.
void Placement::undo() const {
  const c10::impl::VirtualGuardImpl backend(device_.type());
  if (stream_before_) backend.exchangeStream(*stream_before_);
  backend.uncheckedSetDevice(device_before_);
}

}  // namespace capi::runtime
