// The rule for a list's items and count, which both layers apply.
#pragma once

#include <cstdint>

namespace capi {

// What is wrong with them, to follow the argument's name; nullptr if nothing is.
inline const char* list_fault(const void* items, int64_t count) noexcept {
  // More than this cannot be addressed, even at the 32 bytes of our largest item.
  constexpr int64_t kMostItems = int64_t{1} << 56;
  if (count < 0) return "has a negative count";
  if (count > kMostItems) return "has a count too large for any memory";
  if (items == nullptr && count > 0) return "is NULL, but its count is not 0";
  return nullptr;
}

}  // namespace capi
