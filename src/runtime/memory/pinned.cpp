#include "runtime/memory/pinned.h"

#include <ATen/core/CachingHostAllocator.h>
#include <ATen/detail/CUDAHooksInterface.h>

#include <mutex>
#include <unordered_map>

#include "process/cuda_presence.h"
#include "process/libtorch_release.h"
#include "runtime/base/gpu_capture.h"
#include "runtime/memory/cpu_bytes.h"

namespace capi::runtime {
namespace {

// Overrides a function that only some releases of LibTorch have.
#define CAPI_FORWARD(Result, name)                                             \
  Result name(c10::MempoolId_t pool) {                                         \
    if constexpr (requires { inner_->name(pool); }) return inner_->name(pool); \
    return static_cast<Result>(0);                                             \
  }

// LibTorch 2.11 has a figure for the pinned bytes in use, but does not lower it for most blocks that are freed.
template <class HostAllocator>
class CountingPinned final : public HostAllocator {
 public:
  explicit CountingPinned(HostAllocator* inner) : inner_(inner) { only = this; }

  // The context stays LibTorch's, since record_event is given it.
  c10::DataPtr allocate(size_t bytes) override {
    c10::DataPtr block = inner_->allocate(bytes);
    if (block.get_context() == nullptr) return block;
    const std::scoped_lock lock(mutex_);
    blocks_[block.get_context()] = {static_cast<int64_t>(bytes), block.get_deleter()};
    std::ignore = block.compare_exchange_deleter(block.get_deleter(), release);
    count_allocated(static_cast<int64_t>(bytes));
    return block;
  }

  void copy_data(void* to, const void* from, size_t bytes) const override { inner_->copy_data(to, from, bytes); }
  bool record_event(void* data, void* context, c10::Stream stream) override {
    return inner_->record_event(data, context, stream);
  }
  void empty_cache() override { inner_->empty_cache(); }
  at::HostStats get_stats() override { return inner_->get_stats(); }
  void reset_accumulated_stats() override { inner_->reset_accumulated_stats(); }
  void reset_peak_stats() override { inner_->reset_peak_stats(); }

  C10_DIAGNOSTIC_PUSH_AND_IGNORED_IF_DEFINED("-Winconsistent-missing-override")
  // NOLINTBEGIN(modernize-use-override)
  void begin_allocate_to_pool(c10::MempoolId_t pool, std::function<bool(c10::Stream)> filter) {
    if constexpr (requires { inner_->begin_allocate_to_pool(pool, filter); })
      inner_->begin_allocate_to_pool(pool, std::move(filter));
  }
  CAPI_FORWARD(void, end_allocate_to_pool)
  CAPI_FORWARD(void, release_pool)
  CAPI_FORWARD(void, create_pool)
  CAPI_FORWARD(void, begin_allocate_current_thread_to_pool)
  CAPI_FORWARD(void, end_allocate_current_thread_to_pool)
  CAPI_FORWARD(int, get_pool_use_count)
  CAPI_FORWARD(bool, retain_pool)
  CAPI_FORWARD(bool, is_host_mem_pool)
  // NOLINTEND(modernize-use-override)
  C10_DIAGNOSTIC_POP()

 private:
  struct Block {
    int64_t bytes;
    c10::DeleterFnPtr free;
  };

  static void release(void* context) {
    std::unique_lock lock(only->mutex_);
    const Block block = only->blocks_.extract(context).mapped();
    lock.unlock();
    count_freed(block.bytes);
    block.free(context);
  }

  static inline CountingPinned* only = nullptr;
  HostAllocator* inner_;
  std::mutex mutex_;
  std::unordered_map<void*, Block> blocks_;
};

#undef CAPI_FORWARD

// It is never destroyed: storages point at it until the very end.
[[gnu::constructor]] void count_pinned_memory() {
  if (libtorch_mismatch() != nullptr || !at::detail::getCUDAHooks().isBuilt()) return;
  at::setHostAllocator(at::kCUDA, new CountingPinned<at::HostAllocator>(at::getHostAllocator(at::kCUDA)));
}

}  // namespace

void trim_pinned_cache() {
  if (gpus_have_started() && !lost_gpus_in_a_fork() && !gpu_capture_is_in_progress())
    at::getHostAllocator(at::kCUDA)->empty_cache();
}

}  // namespace capi::runtime
