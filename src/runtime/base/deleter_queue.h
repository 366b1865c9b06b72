#pragma once

namespace capi::runtime {

// Keeps a context for deleter_poll. It takes no lock, so it is safe in any release and in a forked child.
void enqueue_context(void* context) noexcept;

}  // namespace capi::runtime
