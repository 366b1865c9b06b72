// Shorthands for tests of the managed layer.
#pragma once

#include <capi/capi.h>

#include "support/errors.h"

inline int64_t enter_scope() {
  int64_t scope = 0;
  EXPECT_OK(capi_m_scope_enter(&scope));
  return scope;
}

inline capi_m_tensor new_tensor(int64_t floats = 1) {
  capi_m_tensor tensor = nullptr;
  EXPECT_OK(capi_m_zeros_l(&floats, 1, &tensor));
  return tensor;
}

inline bool is_live(capi_m_tensor tensor) { return outcome_of(capi_m_tensor_dim(tensor, nullptr)).kind == 0; }

inline int64_t live_bytes() {
  int64_t bytes = -1;
  EXPECT_OK(capi_memory_live_bytes(nullptr, &bytes));
  return bytes;
}
