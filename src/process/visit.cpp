#include "process/visit.h"

#include <ATen/CPUGeneratorImpl.h>
#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <chrono>
#include <cstdlib>
#include <thread>

#include "process/libtorch_release.h"

namespace capi {

std::atomic<const char*> current_obstacle{nullptr};

namespace {

using std::memory_order_acquire;

constexpr const char* kForkedInACall =
    "this process was forked while another thread was inside a call, and may hold LibTorch's locks for ever; "
    "fork when no call is in progress, or exec";
constexpr const char* kMainIsExiting = "the process is exiting, and only its main thread may still call";
constexpr const char* kExiting = "the process is exiting, and LibTorch has shut down";

std::atomic<bool (*)() noexcept> busy_in_background{nullptr};

bool another_thread_is_inside() noexcept {
  const Visitor* const me = PerThread<Visitor>::mine_if_any();
  bool inside = false;
  PerThread<Visitor>::for_each(
      [&](const Visitor& visitor) { inside |= &visitor != me && visitor.depth.load(memory_order_acquire) > 0; });
  return inside;
}

void in_forked_child() noexcept {
  if (another_thread_is_inside()) current_obstacle = kForkedInACall;
}

// Calls that other threads have begun get a moment to end, but a long one must not hold up the exit.
void stop_calls(const char* obstacle) noexcept {
  const char* const before = current_obstacle.load();
  if (before == kForkedInACall) return;  // those threads do not exist here
  current_obstacle = obstacle;
  constexpr int kMostMilliseconds = 2000;
  for (int waited = 0; before == nullptr && waited < kMostMilliseconds; ++waited) {
    // Sleeping first lets us see a thread that has just come in, without a fence in every call.
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
    const auto busy = busy_in_background.load();
    if (!another_thread_is_inside() && (busy == nullptr || !busy())) return;
  }
}

// Runs before the destructors of LibTorch's own static objects, since we were loaded after it.
void at_exit() noexcept { stop_calls(kExiting); }

// The static objects that a kernel makes on first use go earlier still. Only the destructors of the exiting
// thread's thread-locals run before those, and for the main thread they run at no other time.
struct MainThreadExit {
  ~MainThreadExit() { stop_calls(kMainIsExiting); }
};

bool is_main_thread() noexcept { return syscall(SYS_gettid) == getpid(); }

[[gnu::constructor]] void watch_process() {
  current_obstacle = libtorch_mismatch();
  if (current_obstacle != nullptr) return;
  // LibTorch makes this on first use. Made now, it is destroyed after our handler has stopped the calls.
  at::detail::getDefaultCPUGenerator();
  pthread_atfork(nullptr, nullptr, in_forked_child);
  std::atexit(at_exit);
  if (is_main_thread()) {
    thread_local const MainThreadExit watch;
  }
}

}  // namespace

void delay_exit_while(bool (*busy)() noexcept) noexcept { busy_in_background = busy; }

const char* Visit::unless_exempt(const char* obstacle) noexcept {
  return obstacle == kMainIsExiting && is_main_thread() ? nullptr : obstacle;
}

}  // namespace capi
