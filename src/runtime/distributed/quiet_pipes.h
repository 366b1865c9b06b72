#pragma once

#include <pthread.h>

#include <csignal>

namespace capi::runtime {

// Gloo's write to a peer that has died raises SIGPIPE, which ends a process unless it ignores that, as Python does.
// This holds the signal back on one thread, and on the threads that it starts, and leaves the host's handlers
// alone.
class QuietPipes {
 public:
  QuietPipes() noexcept {
    sigemptyset(&only_);
    sigaddset(&only_, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &only_, &before_);
  }
  QuietPipes(const QuietPipes&) = delete;
  QuietPipes& operator=(const QuietPipes&) = delete;

  ~QuietPipes() {
    if (sigismember(&before_, SIGPIPE) == 1) return;
    const timespec at_once{};
    sigtimedwait(&only_, nullptr, &at_once);
    pthread_sigmask(SIG_SETMASK, &before_, nullptr);
  }

 private:
  sigset_t only_{};
  sigset_t before_{};
};

}  // namespace capi::runtime
