#pragma once

#include "runtime/base/value.h"
#include "runtime/weights/source.h"

namespace capi::runtime::weights {

// The numbers, strings, tensors and containers in a file of torch.save's. An object of a TorchScript class becomes
// a dict of its attributes. Any other object is refused, since only its class's code could build it.
c10::intrusive_ptr<Value> load_value(const SharedSource& source, at::Device device);

}  // namespace capi::runtime::weights
