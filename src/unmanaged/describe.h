#pragma once

#include <string>

namespace capi {

// What a leak report says of an unmanaged handle's object, such as "[2, 3] float32 on cpu, 24 bytes"; empty for an
// object that holds no memory to speak of.
std::string describe_object(void* handle);

}  // namespace capi
