// All the kernels, for vectors of CAPI_LANES floats.
#pragma once

#include "runtime/program/kernels/product.h"
#include "runtime/program/kernels/rows.h"
#include "runtime/program/kernels/windows.h"
#include "runtime/program/kernels/winograd.h"

namespace capi::runtime::kernels {
namespace {

inline constexpr Kernels kTable = {kPanelWidth,      kTileRows, pack,      multiply,   transform_input,
                                   transform_output, max_pool,  depthwise, layer_norm, softmax};

}  // namespace
}  // namespace capi::runtime::kernels
