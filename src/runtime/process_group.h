#pragma once

#include <c10/core/Device.h>
#include <c10/util/intrusive_ptr.h>
#include <sys/types.h>

#include <exception>
#include <functional>
#include <memory>
#include <mutex>
#include <vector>

namespace c10d {
class Backend;
}

namespace capi::runtime {

// Waits for an operation that has started, and completes its result. It holds the operation alive.
using Completion = std::function<void()>;

class ProcessGroup : public c10::intrusive_ptr_target {
 public:
  ProcessGroup(std::shared_ptr<c10d::Backend> backend, at::Device where);
  ~ProcessGroup() override;

  const int64_t rank;
  const int64_t size;
  const at::Device device;

  // One thread at a time gets the backend, so that operations have an order.
  Completion start(const std::function<Completion(c10d::Backend&)>& operation);
  void wait(const Completion& completion);

  // For an operation that nobody will wait for, and that c10d does not hold itself.
  void keep_until_closed(Completion completion);

  void close();

  // Its threads and sockets are the parent's, and nothing of it may be used or destroyed.
  [[nodiscard]] bool is_in_a_forked_child() const noexcept;

 private:
  const pid_t process_;
  std::atomic<bool> failed_{false};
  std::mutex mutex_;
  struct Connection {
    std::shared_ptr<c10d::Backend> backend;
    std::vector<Completion> kept;
  };
  std::unique_ptr<Connection> connection_;  // nullptr once closed
};

class Work : public c10::intrusive_ptr_target {
 public:
  ~Work() override;
  void wait();

  c10::intrusive_ptr<ProcessGroup> group;
  Completion completion;  // empty once waited for
  bool needs_keeping = false;

 private:
  std::mutex mutex_;
  std::exception_ptr failure_;
};

}  // namespace capi::runtime
