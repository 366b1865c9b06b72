#include "declared/autograd/forward_ad.h"

#include <ATen/ops/_make_dual.h>
#include <ATen/ops/_unpack_dual.h>
#include <torch/csrc/autograd/forward_grad.h>

#include <atomic>
#include <mutex>

#include "runtime/autograd/dual_level.h"
#include "runtime/base/refusals.h"
#include "runtime/base/thread_modes.h"

namespace capi::runtime {
namespace {

using torch::autograd::ForwardADLevel;

std::recursive_mutex level_mutex;  // ending the level frees tensors, whose deleters may call us
int level_holders = 0;

struct LevelHolder {
  LevelHolder() {
    const std::scoped_lock lock(level_mutex);
    if (level_holders == 0) ForwardADLevel::get_next_idx();
    ++level_holders;
  }

  ~LevelHolder() {
    const std::scoped_lock lock(level_mutex);
    if (--level_holders == 0 && ForwardADLevel::try_get_by_idx(kDualLevel)) ForwardADLevel::release_idx(kDualLevel);
  }
};

std::atomic<bool> forward_mode_is_open{false};

struct ForwardMode {
  std::shared_ptr<void> level = hold_dual_level();

  ForwardMode() {
    if (!forward_mode_is_open.exchange(true)) return;
    throw Unsupported(
        "forward mode is already open, here or in another thread or context, and LibTorch has only one for the "
        "process; autograd_jvp can be nested and used by several threads");
  }

  ~ForwardMode() { forward_mode_is_open = false; }
};

bool tracks_tangents() { return ForwardADLevel::try_get_by_idx(kDualLevel) != nullptr; }

}  // namespace

std::shared_ptr<void> hold_dual_level() { return std::make_shared<LevelHolder>(); }

int64_t mode_enter_forward_ad() {
  std::shared_ptr<void> held = std::make_shared<ForwardMode>();
  const int64_t mode = push_mode();
  open_modes().back().held = std::move(held);
  return mode;
}

at::Tensor autograd_make_dual(const at::Tensor& primal, const at::Tensor& tangent) {
  if (!tracks_tangents()) throw Unsupported("there are no dual tensors outside mode_enter_forward_ad");
  if (c10::InferenceMode::is_enabled()) throw Unsupported("there are no dual tensors in inference mode");
  for (const auto& [tensor, name] : {std::pair(&primal, "primal"), std::pair(&tangent, "tangent")}) {
    if (!tensor->is_floating_point() && !tensor->is_complex())
      throw InvalidArgument(name, "is ", c10::getDtypeNames(tensor->scalar_type()).first,
                            ", which has no derivative");
  }
  return at::_make_dual(primal, tangent, kDualLevel);
}

std::tuple<at::Tensor, at::Tensor> autograd_unpack_dual(const at::Tensor& self) {
  return tracks_tangents() ? at::_unpack_dual(self, kDualLevel) : std::tuple(self, at::Tensor());
}

}  // namespace capi::runtime
