// The types in the signatures of src/runtime.
#pragma once

#include <ATen/core/Generator.h>
#include <ATen/core/Tensor.h>
#include <c10/core/Storage.h>
#include <c10/core/Stream.h>

#include <optional>
#include <span>
#include <string>
#include <tuple>
#include <vector>

#include "runtime/host_context.h"

namespace capi::runtime {

using Bytes = std::span<const std::byte>;
using Buffer = std::span<std::byte>;

}  // namespace capi::runtime
