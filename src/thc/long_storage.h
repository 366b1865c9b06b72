#pragma once

#include <c10/util/ArrayRef.h>

#include "thc/exported.h"

namespace capi::thc {

// One reference to a copy of the items.
THLongStorage* new_long_storage(c10::IntArrayRef items);

}  // namespace capi::thc
