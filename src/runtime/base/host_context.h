#pragma once

#include <utility>

namespace capi::runtime {

// A pointer of the host's, with the destructor that must be called on it exactly once. Unlike a unique_ptr, it
// calls that for a null pointer too, since the host may need no context.
class HostContext {
 public:
  HostContext(void* context, void (*destructor)(void*)) noexcept : context_(context), destructor_(destructor) {}
  HostContext(HostContext&& other) noexcept
      : context_(other.context_), destructor_(std::exchange(other.destructor_, nullptr)) {}
  HostContext& operator=(HostContext&&) = delete;
  ~HostContext() {
    if (destructor_ != nullptr) destructor_(context_);
  }

  [[nodiscard]] void* get() const noexcept { return context_; }

 private:
  void* context_;
  void (*destructor_)(void*);
};

}  // namespace capi::runtime
