// What a call must know of the process around it: that it has the wrong LibTorch, was forked at a bad moment, or is
// exiting.
#pragma once

#include <atomic>

#include "process/per_thread.h"

namespace capi {

struct Visitor {
  std::atomic<int> depth{0};  // only its own thread writes it
  void on_thread_exit() noexcept {}
};

// Set by loading, fork and exit. Visit::obstacle is the way to read it.
extern std::atomic<const char*> current_obstacle;

// Marks this thread as inside the library, for fork and exit to see. Every call and release has one.
class Visit {
 public:
  [[gnu::always_inline]] Visit() noexcept : visitor_(PerThread<Visitor>::mine()) { move_by(1); }
  Visit(const Visit&) = delete;
  Visit& operator=(const Visit&) = delete;
  [[gnu::always_inline]] ~Visit() { move_by(-1); }

  // How many calls this thread is inside.
  [[nodiscard]] static int depth() noexcept {
    const Visitor* const visitor = PerThread<Visitor>::mine_if_any();
    return visitor != nullptr ? visitor->depth.load(std::memory_order_relaxed) : 0;
  }

  // Why LibTorch can no longer be called; nullptr if it can.
  [[nodiscard]] static const char* obstacle() noexcept {
    const char* const found = current_obstacle.load(std::memory_order_relaxed);
    return found == nullptr ? nullptr : unless_exempt(found);
  }

 private:
  static const char* unless_exempt(const char* obstacle) noexcept;

  [[gnu::always_inline]] void move_by(int step) const noexcept {
    if (visitor_ == nullptr) return;
    visitor_->depth.store(visitor_->depth.load(std::memory_order_relaxed) + step, std::memory_order_release);
  }

  Visitor* visitor_;
};

// Exit waits a moment for calls on other threads. This has it also wait while LibTorch's own threads are busy for
// us.
void delay_exit_while(bool (*busy)() noexcept) noexcept;

}  // namespace capi
