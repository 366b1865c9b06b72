#include "runtime/distributed/in_flight.h"

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <mutex>
#include <vector>

#include "process/visit.h"

namespace capi::runtime {
namespace {

using Watched = std::weak_ptr<const std::function<bool()>>;

struct InFlight {
  const pid_t process = getpid();
  std::mutex mutex;
  std::vector<Watched> operations;
};

// Never destroyed, and made anew in a forked child, which has none of the parent's threads.
InFlight& in_flight() {
  static std::atomic<InFlight*> current{new InFlight};
  if (current.load()->process != getpid()) current = new InFlight;
  return *current;
}

bool any_in_flight() noexcept {
  try {
    InFlight& all = in_flight();
    const std::scoped_lock lock(all.mutex);
    return std::ranges::any_of(all.operations, [](const Watched& watched) {
      const auto is_over = watched.lock();
      return is_over && !(*is_over)();
    });
  } catch (const std::exception&) {
    return false;
  }
}

}  // namespace

void hold_up_exit_until(const std::shared_ptr<const std::function<bool()>>& is_over) {
  delay_exit_while(any_in_flight);
  InFlight& all = in_flight();
  const std::scoped_lock lock(all.mutex);
  std::erase_if(all.operations, [](const Watched& watched) { return watched.expired(); });
  all.operations.emplace_back(is_over);
}

}  // namespace capi::runtime
