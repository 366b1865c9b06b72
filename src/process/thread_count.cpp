// OpenMP keeps its thread count for each thread, and oneDNN reads it before LibTorch has set it on a new one. So
// each call checks that its thread has the current count.
#include "process/thread_count.h"

#include <ATen/Parallel.h>
#include <dlfcn.h>
#include <pthread.h>

#include <atomic>
#include <mutex>

namespace capi {

std::atomic<uint64_t> thread_count_changes{1};
[[gnu::tls_model("initial-exec")]] constinit thread_local uint64_t thread_count_changes_applied = 0;

namespace {

std::mutex applying;

// OpenMP's workers do not survive a fork, and it would wait for them for ever. With one thread it never looks.
std::atomic<bool> had_threads_at_fork{false};
std::atomic<bool> workers_lost{false};

// glibc has this flag from 2.32 on. It is looked up at run time because the wheel is built against an older one.
const char* single_threaded = nullptr;

void before_fork() { had_threads_at_fork = single_threaded == nullptr || *single_threaded == 0; }

void after_fork_in_child() {
  if (!had_threads_at_fork) return;
  workers_lost = true;
  ++thread_count_changes;
}

[[gnu::constructor]] void watch_forks() {
  single_threaded = static_cast<const char*>(dlsym(RTLD_DEFAULT, "__libc_single_threaded"));
  pthread_atfork(before_fork, nullptr, after_fork_in_child);
}

}  // namespace

void apply_changed_thread_count() {
  // LibTorch reads its count and writes it back, which would undo a change made in between.
  const std::scoped_lock lock(applying);
  if (workers_lost) at::set_num_threads(1);
  at::internal::lazy_init_num_threads();
  if (thread_count_changes > 1) at::init_num_threads();
  thread_count_changes_applied = thread_count_changes;
}

void set_thread_count(int count) {
  const std::scoped_lock lock(applying);
  at::set_num_threads(count);
  thread_count_changes_applied = ++thread_count_changes;
}

bool lost_workers_in_a_fork() noexcept { return workers_lost; }

}  // namespace capi
