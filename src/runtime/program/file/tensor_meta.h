#pragma once

#include <ATen/core/functional.h>

#include "runtime/program/file/schema.h"

namespace capi::runtime::program {

inline Json device_json(at::Device device) {
  return {{"type", c10::DeviceTypeName(device.type(), /*lower_case=*/true)},
          {"index", device.has_index() ? Json(device.index()) : Json()}};
}

// The schema's TensorMeta.
inline Json tensor_meta(at::ScalarType dtype, at::Device device, at::IntArrayRef sizes, at::IntArrayRef strides,
                        int64_t offset, bool requires_grad) {
  const auto integer = [](int64_t number) { return Json{{"as_int", number}}; };
  return {{"dtype", enum_number(dtype)},
          {"sizes", c10::fmap(sizes, integer)},
          {"strides", c10::fmap(strides, integer)},
          {"storage_offset", integer(offset)},
          {"requires_grad", requires_grad},
          {"device", device_json(device)},
          {"layout", enum_number(at::kStrided)}};
}

}  // namespace capi::runtime::program
