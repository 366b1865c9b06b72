// What a bug report needs.
#pragma once

#include <ostream>

namespace capitool {

// The versions, the LibTorch in use and the GPUs. Says whether the library works.
bool report(std::ostream& out);

}  // namespace capitool
