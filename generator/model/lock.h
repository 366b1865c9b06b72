// The locks: what has been published, and so may never change.
#pragma once

#include <array>
#include <set>
#include <string>
#include <string_view>

#include "model/model.h"

namespace capigen {

// How spec/names.lock spells each Kind, in their order.
inline constexpr std::array<std::string_view, 4> kKindWords = {"function", "method", "runtime", "layer"};

// With a version after it, this heads the names which that release added.
inline constexpr std::string_view kLockSince = "# Since ";

// A lock without this last line has been truncated.
inline constexpr std::string_view kLockEnd = "# End.";

// What spec/types.lock holds: each enum value, each struct's layout, and the C spelling of each type.
std::set<std::string> type_lines(const Spec& spec);

}  // namespace capigen
