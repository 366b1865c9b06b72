// Between our fixed numbers and LibTorch's enums, whose numbers may change.
#pragma once

#include <cstdint>

namespace capi {

// Throws BadArgument for a number that is no member, or whose member this LibTorch lacks.
template <class Enum>
Enum enum_from_c(int32_t value, const char* argument);

template <class Enum>
int32_t enum_to_c(Enum value);

}  // namespace capi
