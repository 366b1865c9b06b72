#include "runtime/base/thread_modes.h"

#include <ATen/autocast_mode.h>
#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <functional>
#include <span>
#include <utility>

namespace capi::runtime {
namespace {

// Plain values: glibc aborts if it has no memory to register a thread_local's destructor.
thread_local OpenModes* open_here = nullptr;
thread_local bool in_a_context = false;

// A context's modes outlive the thread, and go back to the context.
void at_thread_exit(void* /*key*/) noexcept {
  if (!in_a_context) delete std::exchange(open_here, nullptr);
}

// A backend that cannot be asked has failed for good, and the next operator will say so.
template <class Change>
void change_placement(OpenMode& mode, Change change) noexcept {
  try {
    if (mode.placement) std::invoke(change, *mode.placement);
  } catch (const std::exception&) {
    return;
  }
}

void undo_placements(OpenModes& modes, size_t first) noexcept {
  for (size_t i = modes.size(); i-- > first;) change_placement(modes[i], &Placement::undo);
}

}  // namespace

ModeValues ModeValues::of_this_thread() noexcept {
  return {c10::AutogradState::get_tls_state(), c10::impl::tls_local_dispatch_key_set(),
          at::autocast::get_autocast_dtype(c10::kCPU), at::autocast::get_autocast_dtype(c10::kCUDA),
          at::autocast::is_autocast_cache_enabled()};
}

void ModeValues::install() const noexcept {
  c10::AutogradState::set_tls_state(autograd);
  c10::impl::_force_tls_local_dispatch_key_set(dispatch_keys);
  at::autocast::set_autocast_dtype(c10::kCPU, cpu_autocast_dtype);
  at::autocast::set_autocast_dtype(c10::kCUDA, cuda_autocast_dtype);
  at::autocast::set_autocast_cache_enabled(autocast_cache);
}

OpenModes& open_modes() {
  if (open_here == nullptr) {
    static pthread_key_t key;
    static const bool has_key = pthread_key_create(&key, at_thread_exit) == 0;
    if (has_key) pthread_setspecific(key, &key);
    open_here = new OpenModes;
  }
  return *open_here;
}

int64_t push_mode(bool caches_casts) {
  // No two modes have the same number, so one cannot be left on a thread that did not enter it.
  static std::atomic<int64_t> last_number{0};
  const int64_t number = last_number.fetch_add(1, std::memory_order_relaxed) + 1;
  open_modes().push_back({number, ModeValues::of_this_thread(), caches_casts});
  return number;
}

void leave_modes(OpenModes& modes, size_t first) noexcept {
  if (first >= modes.size()) return;
  const bool cached = std::ranges::any_of(std::span(modes).subspan(first), &OpenMode::caches_casts);
  modes[first].before.install();
  undo_placements(modes, first);
  while (modes.size() > first) {
    const std::shared_ptr<void> held = std::move(modes.back().held);
    modes.pop_back();
  }
  // Last, since it releases tensors, whose deleters may enter modes of their own.
  if (cached) at::autocast::clear_cache();
}

bool withdraw_mode(int64_t number) noexcept {
  if (open_here == nullptr) return false;
  const auto found = std::ranges::find(*open_here, number, &OpenMode::number);
  if (found == open_here->end()) return false;
  undo_placements(*open_here, found - open_here->begin());
  const std::shared_ptr<void> held = std::move(found->held);
  for (auto inner = open_here->erase(found); inner != open_here->end(); ++inner)
    change_placement(*inner, &Placement::apply);
  return true;
}

namespace {
thread_local int context_pins = 0;
}  // namespace

ContextPin::ContextPin() noexcept { ++context_pins; }
ContextPin::~ContextPin() { --context_pins; }
bool ContextPin::exists() noexcept { return context_pins != 0; }

ThreadModes ThreadModes::take() noexcept {
  if (open_here != nullptr) undo_placements(*open_here, 0);
  return take_at_exit();
}

ThreadModes ThreadModes::take_at_exit() noexcept {
  ThreadModes modes;
  modes.values_ = ModeValues::of_this_thread();
  modes.open_.reset(std::exchange(open_here, nullptr));
  modes.of_a_context_ = in_a_context;
  return modes;
}

void ThreadModes::install() noexcept {
  values_.install();
  open_here = open_.release();
  in_a_context = of_a_context_;
  if (open_here == nullptr) return;
  for (OpenMode& mode : *open_here) change_placement(mode, &Placement::apply);
}

ModeFence::ModeFence() noexcept : outer_(std::exchange(open_here, nullptr)) {}

ModeFence::~ModeFence() {
  const std::unique_ptr<OpenModes> inner(std::exchange(open_here, outer_));
  if (inner) leave_modes(*inner, 0);
}

}  // namespace capi::runtime
