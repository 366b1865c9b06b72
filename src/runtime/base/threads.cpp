#include "declared/base/threads.h"

#include <ATen/Parallel.h>

#include "process/thread_count.h"
#include "runtime/base/refusals.h"

namespace capi::runtime {
namespace {

// OpenMP ends the process if it cannot make as many threads as it is told to.
constexpr int64_t kMostThreads = 4096;

int checked_count(int64_t count) {
  if (count < 1 || count > kMostThreads)
    throw InvalidArgument("count", "is ", count, ", not from 1 to ", kMostThreads);
  return static_cast<int>(count);
}

}  // namespace

void threads_set_count(int64_t count) {
  if (checked_count(count) > 1 && lost_workers_in_a_fork()) {
    throw Unsupported(
        "a process forked from one with threads can use only one, because OpenMP does not survive a fork");
  }
  set_thread_count(static_cast<int>(count));
}

int64_t threads_count() { return at::get_num_threads(); }

void threads_set_interop_count(int64_t count) { at::set_num_interop_threads(checked_count(count)); }

int64_t threads_interop_count() { return static_cast<int64_t>(at::get_num_interop_threads()); }

}  // namespace capi::runtime
