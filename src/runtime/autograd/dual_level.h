#pragma once

#include <memory>

namespace capi::runtime {

// Forward-mode derivatives are tracked while anyone holds one of these. LibTorch has a single level of them for the
// whole process, and drops every tangent when that ends.
std::shared_ptr<void> hold_dual_level();

inline constexpr int64_t kDualLevel = 0;

}  // namespace capi::runtime
