// Modes that stand for work which only the thread that began it can end: a CUDA graph's capture, or a profile. The
// host ends one through an object, which it may lose. So the work is abandoned, on its own thread, if that object,
// the mode or the thread goes first.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>

namespace capi::runtime {

// While this is set, each call begins with tidy_bound_modes. That is how a thread learns of another's release.
inline std::atomic<bool> bound_modes_need_tidying{false};
void tidy_bound_modes() noexcept;

struct BoundThreadEnd {
  ~BoundThreadEnd();
};

void add_bound_mode(std::function<void()> abandon);

// Binds this thread's innermost mode, once its work has begun. `abandon` must not throw.
template <class Abandon>
void bind_mode(Abandon abandon) {
  // One for each kind of work, made after the thread-locals that it uses, so that it is destroyed before them.
  thread_local const BoundThreadEnd watch;
  add_bound_mode(std::move(abandon));
}

// These two throw InvalidArgument for "self", the object. After the second the caller must end the work, and leave
// the mode.
void refuse_if_abandoned(int64_t mode);
void unbind_mode(int64_t mode);

// For the object's destructor, on any thread.
void abandon_mode(int64_t mode) noexcept;

}  // namespace capi::runtime
