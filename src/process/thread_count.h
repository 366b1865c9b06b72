// How many threads LibTorch's kernels use, kept the same on each thread that calls us.
#pragma once

#include <atomic>
#include <cstdint>

namespace capi {

extern std::atomic<uint64_t> thread_count_changes;
[[gnu::tls_model("initial-exec")]] extern constinit thread_local uint64_t thread_count_changes_applied;

void apply_changed_thread_count();

inline bool has_old_thread_count() noexcept {
  return thread_count_changes_applied != thread_count_changes.load(std::memory_order_relaxed);
}

// Brings this thread's count up to date. Every call begins with it.
inline void apply_thread_count() {
  if (has_old_thread_count()) [[unlikely]]
    apply_changed_thread_count();
}

void set_thread_count(int count);

// Whether this process was forked from one with threads, so that the count must stay 1.
bool lost_workers_in_a_fork() noexcept;

}  // namespace capi
