// The modes of a thread, as values that can be put aside and brought back.
#pragma once

#include <c10/core/AutogradState.h>
#include <c10/core/ScalarType.h>
#include <c10/core/impl/LocalDispatchKeySet.h>

#include <memory>
#include <vector>

#include "runtime/base/placement.h"

namespace capi::runtime {

// What LibTorch keeps for each thread. By default, those of a new one.
struct ModeValues {
  c10::AutogradState autograd{/*grad_mode=*/true, /*inference_mode=*/false, /*fw_grad_mode=*/true,
                              /*multithreading_enabled=*/true};
  c10::impl::LocalDispatchKeySet dispatch_keys{c10::impl::PODLocalDispatchKeySet{}};  // autocast and inference
  c10::ScalarType cpu_autocast_dtype = c10::ScalarType::BFloat16;
  c10::ScalarType cuda_autocast_dtype = c10::ScalarType::Half;
  bool autocast_cache = true;

  static ModeValues of_this_thread() noexcept;
  void install() const noexcept;
};

struct OpenMode {
  int64_t number;
  ModeValues before;
  bool caches_casts;
  std::optional<Placement> placement{};
  std::shared_ptr<void> held{};  // dropped when the mode ends in any way, perhaps on another thread
};

// The innermost is last.
using OpenModes = std::vector<OpenMode>;

// This thread's. Throws std::bad_alloc.
OpenModes& open_modes();

// Opens a mode that remembers the thread's modes as they are, for the caller to change. Returns its number.
int64_t push_mode(bool caches_casts = false);

// Leaves each mode from that place in `modes` inwards.
void leave_modes(OpenModes& modes, size_t first) noexcept;

// Takes out a mode that changed none of the ModeValues, even from below others. False if it is not open here.
bool withdraw_mode(int64_t number) noexcept;

// All that a context holds of the modes while it is not in use.
class ThreadModes {
 public:
  // Takes the open modes away from this thread, which must install others next.
  static ThreadModes take() noexcept;
  // For a thread that is ending, whose backends have already forgotten it.
  static ThreadModes take_at_exit() noexcept;
  void install() noexcept;

 private:
  ModeValues values_;
  std::unique_ptr<OpenModes> open_;
  bool of_a_context_ = true;
};

// While one lives, the thread has state that no context can hold, and so cannot switch to another.
class ContextPin {
 public:
  ContextPin() noexcept;
  ContextPin(const ContextPin&) = delete;
  ContextPin& operator=(const ContextPin&) = delete;
  ~ContextPin();

  static bool exists() noexcept;
};

// Stands around a callback, which so cannot leave its caller's modes, and whose own end with it.
class ModeFence {
 public:
  ModeFence() noexcept;
  ModeFence(const ModeFence&) = delete;
  ModeFence& operator=(const ModeFence&) = delete;
  ~ModeFence();

 private:
  OpenModes* outer_;
};

}  // namespace capi::runtime
