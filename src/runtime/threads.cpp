// OpenMP keeps its thread count for each thread, and oneDNN reads it before LibTorch has set it on a new one. So
// each call checks that its thread has the current count.
#include "declared/threads.h"

#include <ATen/Parallel.h>
#include <pthread.h>

#include <atomic>
#include <mutex>

#if __has_include(<sys/single_threaded.h>)
#include <sys/single_threaded.h>
#endif

#include "runtime/call_settings.h"
#include "runtime/refusals.h"

namespace capi::runtime {
namespace {

// OpenMP ends the process if it cannot make as many threads as it is told to.
constexpr int64_t kMostThreads = 4096;

std::atomic<uint64_t> changes{1};
thread_local uint64_t changes_applied = 0;
std::mutex applying;

// OpenMP's workers do not survive a fork, and it would wait for them for ever. With one thread it never looks.
std::atomic<bool> had_threads_at_fork{false};
std::atomic<bool> workers_lost{false};

void before_fork() {
#if __has_include(<sys/single_threaded.h>)
  had_threads_at_fork = __libc_single_threaded == 0;
#else
  had_threads_at_fork = true;
#endif
}

void in_forked_child() {
  if (!had_threads_at_fork) return;
  workers_lost = true;
  ++changes;
}

[[gnu::constructor]] void watch_forks() { pthread_atfork(before_fork, nullptr, in_forked_child); }

int checked(int64_t count) {
  if (count < 1 || count > kMostThreads)
    throw InvalidArgument("count", "is ", count, ", not from 1 to ", kMostThreads);
  return static_cast<int>(count);
}

}  // namespace

void apply_thread_count() {
  if (changes_applied == changes.load(std::memory_order_relaxed)) return;
  // LibTorch reads its count and writes it back, which would undo a change made in between.
  const std::scoped_lock lock(applying);
  if (workers_lost) at::set_num_threads(1);
  at::internal::lazy_init_num_threads();
  if (changes > 1) at::init_num_threads();
  changes_applied = changes;
}

void threads_set_count(int64_t count) {
  if (checked(count) > 1 && workers_lost) {
    throw Unsupported(
        "a process forked from one with threads can use only one, because OpenMP does not survive a fork");
  }
  const std::scoped_lock lock(applying);
  at::set_num_threads(static_cast<int>(count));
  changes_applied = ++changes;
}

int64_t threads_count() { return at::get_num_threads(); }

void threads_set_interop_count(int64_t count) { at::set_num_interop_threads(checked(count)); }

int64_t threads_interop_count() { return static_cast<int64_t>(at::get_num_interop_threads()); }

}  // namespace capi::runtime
