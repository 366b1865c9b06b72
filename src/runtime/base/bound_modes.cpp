#include "runtime/base/bound_modes.h"

#include <algorithm>
#include <climits>
#include <map>
#include <mutex>
#include <thread>

#include "process/visit.h"
#include "runtime/base/refusals.h"
#include "runtime/base/thread_modes.h"

namespace capi::runtime {
namespace {

struct Bound {
  std::function<void()> abandon;  // empty once it has been called
  std::thread::id thread = std::this_thread::get_id();
  // Deeper in, as in a callback, LibTorch may be about to restore the thread's state as it was.
  int depth = Visit::depth();
  bool is_unwanted = false;
  bool mode_is_open = true;
};

struct BoundModes {
  std::recursive_mutex mutex;
  std::map<int64_t, Bound> by_number;
};

BoundModes& bound_modes() {
  static auto* const all = new BoundModes;  // never destroyed, so that it serves during exit
  return *all;
}

// Empty if this thread has no work to abandon now.
std::function<void()> take_unwanted() {
  const std::scoped_lock lock(bound_modes().mutex);
  for (auto& [number, bound] : bound_modes().by_number) {
    if (bound.is_unwanted && bound.abandon && bound.thread == std::this_thread::get_id() &&
        Visit::depth() <= bound.depth)
      return std::exchange(bound.abandon, nullptr);
  }
  return nullptr;
}

void stop_unwanted() noexcept {
  while (const std::function<void()> abandon = take_unwanted()) abandon();
  const std::scoped_lock lock(bound_modes().mutex);
  std::map<int64_t, Bound>& all = bound_modes().by_number;
  std::erase_if(all, [](const auto& entry) { return !entry.second.abandon && !entry.second.mode_is_open; });
  bound_modes_need_tidying = std::ranges::any_of(all, [](const auto& entry) { return entry.second.is_unwanted; });
}

// Says whether the mode was bound.
bool give_up(int64_t mode, bool has_ended) {
  const std::scoped_lock lock(bound_modes().mutex);
  const auto found = bound_modes().by_number.find(mode);
  if (found == bound_modes().by_number.end()) return false;
  found->second.is_unwanted = true;
  if (has_ended) found->second.mode_is_open = false;
  return true;
}

// The mode holds one. It may end with a callback or a context.
struct ModeEnd {
  int64_t mode;

  ~ModeEnd() {
    if (give_up(mode, true)) stop_unwanted();
  }
};

// The first of those after `mode` that is unwanted and still open; 0 if there is none.
int64_t next_to_withdraw(int64_t mode) {
  const std::scoped_lock lock(bound_modes().mutex);
  const std::map<int64_t, Bound>& all = bound_modes().by_number;
  const auto found = std::find_if(all.upper_bound(mode), all.end(), [](const auto& entry) {
    return entry.second.is_unwanted && entry.second.mode_is_open;
  });
  return found != all.end() ? found->first : 0;
}

}  // namespace

void tidy_bound_modes() noexcept {
  stop_unwanted();
  for (int64_t mode = next_to_withdraw(0); mode != 0; mode = next_to_withdraw(mode)) withdraw_mode(mode);
}

BoundThreadEnd::~BoundThreadEnd() {
  std::unique_lock lock(bound_modes().mutex);
  for (auto& [number, bound] : bound_modes().by_number) {
    if (bound.thread != std::this_thread::get_id()) continue;
    bound.is_unwanted = true;
    bound.depth = INT_MAX;
  }
  lock.unlock();
  tidy_bound_modes();
}

void add_bound_mode(std::function<void()> abandon) {
  OpenMode& mode = open_modes().back();
  mode.held = std::shared_ptr<void>(new ModeEnd{mode.number});
  const std::scoped_lock lock(bound_modes().mutex);
  bound_modes().by_number[mode.number].abandon = std::move(abandon);
}

void refuse_if_abandoned(int64_t mode) {
  const std::scoped_lock lock(bound_modes().mutex);
  const auto found = bound_modes().by_number.find(mode);
  if (found == bound_modes().by_number.end() || found->second.is_unwanted)
    throw InvalidArgument("self", "was abandoned, since the thread, context or callback that began it ended first");
}

void unbind_mode(int64_t mode) {
  const std::scoped_lock lock(bound_modes().mutex);
  refuse_if_abandoned(mode);
  if (bound_modes().by_number.at(mode).thread != std::this_thread::get_id() || open_modes().empty() ||
      open_modes().back().number != mode) {
    throw InvalidArgument("self",
                          "began on another thread or in another context, or a mode entered since is still open");
  }
  bound_modes().by_number.erase(mode);
}

void abandon_mode(int64_t mode) noexcept {
  if (give_up(mode, false)) tidy_bound_modes();
}

}  // namespace capi::runtime
