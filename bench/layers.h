// For a benchmark that is written once and run in both layers.
#pragma once

#include "measure.h"

struct Unmanaged {
  using Tensor = capi_u_tensor;
  static constexpr auto pick(auto unmanaged, auto /*managed*/) { return unmanaged; }
};

struct Managed {
  using Tensor = capi_m_tensor;
  static constexpr auto pick(auto /*unmanaged*/, auto managed) { return managed; }
};

#define API(name) Layer::pick(capi_u_##name, capi_m_##name)
