#include "runtime/autograd/backward_pass.h"

#include <ATen/ops/zeros.h>
#include <c10/util/ScopeExit.h>

#include <atomic>
#include <exception>

#include "declared/autograd/autograd.h"
#include "runtime/base/refusals.h"
#include "runtime/base/thread_modes.h"

namespace capi::runtime {
namespace {

std::atomic<bool> may_use_other_threads{false};

// Beyond this many passes within one, the engine moves to a thread of its own whatever it has been told.
constexpr int kMostNestedPasses = 60;
thread_local int passes_in_progress = 0;

// After a failure the engine leaves the steps that were waiting in this thread's queue, with their gradients and
// all the graph behind them, until its next pass. That may never come, and a retry after running out of memory
// needs them gone first. So here is the smallest pass.
void drop_waiting_steps() noexcept {
  const auto restore = c10::make_scope_exit([modes = ModeValues::of_this_thread()] { modes.install(); });
  ModeValues().install();  // so that it is recorded, and no mode of the host's sees it
  try {
    at::zeros({}, at::kFloat).requires_grad_().backward();
  } catch (const std::exception&) {
    return;  // the next pass will do it
  }
}

}  // namespace

BackwardPass::BackwardPass()
    : was_multithreaded_(c10::AutogradState::get_tls_state().get_multithreading_enabled()),
      exceptions_before_(std::uncaught_exceptions()) {
  const bool multithreaded = may_use_other_threads;
  if (!multithreaded && passes_in_progress > kMostNestedPasses) {
    throw Unsupported(c10::str("more than ", kMostNestedPasses,
                               " backward passes within one need another thread; see autograd_set_multithreading"));
  }
  if (!multithreaded) c10::AutogradState::get_tls_state().set_multithreading_enabled(false);
  ++passes_in_progress;
}

BackwardPass::~BackwardPass() {
  if (--passes_in_progress == 0 && std::uncaught_exceptions() > exceptions_before_) drop_waiting_steps();
  c10::AutogradState::get_tls_state().set_multithreading_enabled(was_multithreaded_);
}

void autograd_set_multithreading(bool enabled) { may_use_other_threads = enabled; }

bool autograd_multithreading() { return may_use_other_threads; }

}  // namespace capi::runtime
