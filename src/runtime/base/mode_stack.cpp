#include "declared/base/mode_stack.h"

#include <algorithm>

#include "runtime/base/refusals.h"
#include "runtime/base/thread_modes.h"

namespace capi::runtime {

void mode_leave(int64_t mode) {
  OpenModes& modes = open_modes();
  if (!modes.empty() && modes.back().number == mode) return leave_modes(modes, modes.size() - 1);
  if (std::ranges::find(modes, mode, &OpenMode::number) != modes.end()) {
    throw InvalidArgument("mode", "has a mode open within it, which must be left first");
  }
  throw InvalidArgument("mode",
                        "is not open here: it has been left, or was entered on another thread, in another context "
                        "or outside this callback");
}

}  // namespace capi::runtime
