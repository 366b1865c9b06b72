// The members of the classes in process_group.h.
#include <c10/core/DeviceGuard.h>
#include <unistd.h>

#include <algorithm>
#include <torch/csrc/distributed/c10d/Backend.hpp>

#include "runtime/base/gpu_capture.h"
#include "runtime/base/refusals.h"
#include "runtime/distributed/in_flight.h"
#include "runtime/distributed/process_group.h"
#include "runtime/distributed/quiet_pipes.h"

namespace capi::runtime {
namespace {

void need_usable(const ProcessGroup& group) {
  if (group.is_in_a_forked_child()) throw Unsupported("a process group does not survive a fork");
  if (group.device.is_cuda() && this_thread_captures_a_gpu())
    throw Unsupported("a process group cannot be used during the capture of a CUDA graph");
}

}  // namespace

struct ProcessGroup::Connection {
  const std::shared_ptr<c10d::Backend> backend;
  const at::Device device;
  std::vector<Pending> kept{};
  bool has_failed = false;
  bool is_closed = false;

  ~Connection() {
    try {
      close();
    } catch (const std::exception&) {
      return;  // a release has nobody to tell
    }
  }

  // Only a wait makes NCCL notice a failure or a timeout.
  void settle(const Pending& pending) {
    try {
      if (device.is_cuda() && !has_failed) pending.wait();
    } catch (const std::exception&) {
      has_failed = true;
    }
  }

  // An orderly end waits for the peers, and with NCCL for ever.
  void close() {
    if (std::exchange(is_closed, true)) return;
    const c10::DeviceGuard on_its_device(device);
    for (const Pending& pending : kept) settle(pending);
    has_failed ? backend->abort() : backend->shutdown();
  }
};

ProcessGroup::ProcessGroup(std::shared_ptr<c10d::Backend> backend, at::Device where)
    : rank(backend->getRank()),
      size(backend->getSize()),
      device(where),
      process_(getpid()),
      connection_(new Connection{std::move(backend), where}) {}

ProcessGroup::~ProcessGroup() {
  if (is_in_a_forked_child()) {
    std::ignore = new (std::nothrow) std::shared_ptr(std::move(connection_));
  } else if (device.is_cuda()) {
    release_outside_gpu_capture(std::move(connection_));
  }
}

bool ProcessGroup::is_in_a_forked_child() const noexcept { return getpid() != process_; }

std::vector<Pending> ProcessGroup::take_those_over() {
  if (!connection_) return {};
  std::vector<Pending>& kept = connection_->kept;
  const auto first_over =
      std::ranges::partition(kept, [](const Pending& one) { return !(*one.is_over)(); }).begin();
  std::vector<Pending> over(std::make_move_iterator(first_over), std::make_move_iterator(kept.end()));
  kept.erase(first_over, kept.end());
  for (const Pending& pending : over) connection_->settle(pending);
  return over;
}

void ProcessGroup::note_failure() {
  if (connection_) connection_->has_failed = true;
}

Pending ProcessGroup::start(const std::function<Pending(c10d::Backend&)>& operation) {
  need_usable(*this);
  std::vector<Pending> over;
  const std::scoped_lock lock(mutex_);
  if (!connection_) throw InvalidArgument("self", "has been closed");
  const QuietPipes quiet;
  const c10::DeviceGuard on_its_device(device);
  try {
    over = take_those_over();
    Pending started = operation(*connection_->backend);
    hold_up_exit_until(started.is_over);
    if (device.is_cuda()) connection_->kept.push_back(started);
    return started;
  } catch (...) {
    note_failure();
    rethrow_for_peers();
  }
}

void ProcessGroup::wait(const Pending& pending) {
  std::vector<Pending> over;
  try {
    const c10::DeviceGuard on_its_device(device);
    pending.wait();
    pending.complete();
    const std::scoped_lock lock(mutex_);
    over = take_those_over();
  } catch (...) {
    const std::scoped_lock lock(mutex_);
    note_failure();
    rethrow_for_peers();
  }
}

void ProcessGroup::keep_until_over(Pending pending) {
  const std::scoped_lock lock(mutex_);
  if (connection_ && !device.is_cuda())
    connection_->kept.push_back(std::move(pending));  // a GPU's is there already
}

void ProcessGroup::close() {
  need_usable(*this);
  std::unique_lock lock(mutex_);
  const std::shared_ptr<Connection> connection = std::move(connection_);
  lock.unlock();
  if (connection) connection->close();
}

int rank_in(const ProcessGroup& group, int64_t rank, const char* argument) {
  if (rank < 0 || rank >= group.size)
    throw InvalidArgument(argument, "is ", rank, ", but the ranks are from 0 to ", group.size - 1);
  return static_cast<int>(rank);
}

Work::~Work() {
  if (!pending) return;
  try {
    if (group->is_in_a_forked_child()) {
      std::ignore = new Pending(std::move(*pending));
    } else {
      group->keep_until_over(std::move(*pending));
    }
  } catch (const std::bad_alloc&) {
    return;  // the peer's side of it will time out
  }
}

void Work::wait() {
  need_usable(*group);
  const std::scoped_lock lock(mutex_);
  try {
    if (const std::optional<Pending> taken = std::exchange(pending, std::nullopt)) group->wait(*taken);
  } catch (const std::exception&) {
    failure_ = std::current_exception();
  }
  if (failure_) std::rethrow_exception(failure_);
}

}  // namespace capi::runtime
