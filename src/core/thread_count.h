// How many threads LibTorch's kernels use, kept the same on each thread that calls us.
#pragma once

namespace capi {

// Brings this thread's count up to date. Every call begins with it.
void apply_thread_count();

void set_thread_count(int count);

// Whether this process was forked from one with threads, so that the count must stay 1.
bool lost_workers_in_a_fork() noexcept;

}  // namespace capi
