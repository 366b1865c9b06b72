#pragma once

#include <c10/core/Device.h>
#include <c10/util/intrusive_ptr.h>
#include <sys/types.h>

#include <exception>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

namespace c10d {
class Backend;
}

namespace capi::runtime {

// An operation that has started, which this holds alive with its tensors.
struct Pending {
  std::function<void()> wait;
  std::shared_ptr<const std::function<bool()>> is_over;
  std::function<void()> complete{};  // writes the result, after the wait
};

class ProcessGroup : public c10::intrusive_ptr_target {
 public:
  ProcessGroup(std::shared_ptr<c10d::Backend> backend, at::Device where);
  ~ProcessGroup() override;

  const int64_t rank;
  const int64_t size;
  const at::Device device;

  // One thread at a time gets the backend, so that operations have an order.
  Pending start(const std::function<Pending(c10d::Backend&)>& operation);
  void wait(const Pending& pending);

  // For an operation that nobody will wait for. If it were dropped early, NCCL would use freed memory, and a
  // transfer of Gloo's would stall its connection.
  void keep_until_over(Pending pending);

  void close();

  // Its threads and sockets are the parent's, and nothing of it may be used or destroyed.
  [[nodiscard]] bool is_in_a_forked_child() const noexcept;

 private:
  struct Connection;

  // With the lock held. What it returns must go after the lock does, since a tensor's deleter may call us.
  std::vector<Pending> take_those_over();
  void note_failure();

  const pid_t process_;
  std::mutex mutex_;
  std::shared_ptr<Connection> connection_;  // nullptr once closed
};

// Refuses, as that argument, a number that is no rank of the group.
int rank_in(const ProcessGroup& group, int64_t rank, const char* argument);

class Work : public c10::intrusive_ptr_target {
 public:
  ~Work() override;
  void wait();

  c10::intrusive_ptr<ProcessGroup> group;
  std::optional<Pending> pending;  // until it has been waited for

 private:
  std::mutex mutex_;
  std::exception_ptr failure_;
};

}  // namespace capi::runtime
