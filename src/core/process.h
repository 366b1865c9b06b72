// What a call must know of the process around it: that it was forked at a bad moment, or that it is exiting.
#pragma once

#include <atomic>

namespace capi {

// Marks this thread as inside the library, for fork and exit to see.
class Visit {
 public:
  Visit() noexcept;
  Visit(const Visit&) = delete;
  Visit& operator=(const Visit&) = delete;
  ~Visit();

  // Why LibTorch can no longer be called; nullptr if it can.
  [[nodiscard]] static const char* obstacle() noexcept;

 private:
  std::atomic<int>* depth_ = nullptr;
};

// Exit waits a moment for calls on other threads. This has it also wait while LibTorch's own threads are busy for
// us.
void delay_exit_while(bool (*busy)() noexcept) noexcept;

}  // namespace capi
