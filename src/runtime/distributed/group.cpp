// The members of the classes in runtime/process_group.h.
#include <c10/core/DeviceGuard.h>
#include <unistd.h>

#include <algorithm>
#include <torch/csrc/distributed/c10d/Backend.hpp>

#include "runtime/base/refusals.h"
#include "runtime/distributed/in_flight.h"
#include "runtime/distributed/process_group.h"
#include "runtime/distributed/quiet_pipes.h"

namespace capi::runtime {
namespace {

void refuse_a_forked_child(const ProcessGroup& group) {
  if (group.is_in_a_forked_child()) throw Unsupported("a process group does not survive a fork");
}

}  // namespace

ProcessGroup::ProcessGroup(std::shared_ptr<c10d::Backend> backend, at::Device where)
    : rank(backend->getRank()),
      size(backend->getSize()),
      device(where),
      process_(getpid()),
      connection_(new Connection{std::move(backend), {}}) {}

ProcessGroup::~ProcessGroup() {
  try {
    close();
  } catch (const std::exception&) {
    std::ignore = connection_.release();  // in a forked child; a release has nobody to tell
  }
}

bool ProcessGroup::is_in_a_forked_child() const noexcept { return getpid() != process_; }

Pending ProcessGroup::start(const std::function<Pending(c10d::Backend&)>& operation) {
  refuse_a_forked_child(*this);
  std::vector<Pending> over;  // their tensors go after the lock does, since a deleter may call us
  const std::scoped_lock lock(mutex_);
  if (!connection_) throw InvalidArgument("self", "has been closed");
  const QuietPipes quiet;
  const c10::DeviceGuard on_its_device(device);
  try {
    std::vector<Pending>& kept = connection_->kept;
    const auto first_over =
        std::ranges::partition(kept, [](const Pending& one) { return !(*one.is_over)(); }).begin();
    over.assign(std::move_iterator(first_over), std::move_iterator(kept.end()));
    kept.erase(first_over, kept.end());
    Pending started = operation(*connection_->backend);
    hold_up_exit_until(started.is_over);
    return started;
  } catch (...) {
    failed_ = true;
    rethrow_for_peers();
  }
}

void ProcessGroup::wait(const Pending& pending) {
  try {
    pending.wait();
  } catch (...) {
    failed_ = true;
    rethrow_for_peers();
  }
}

void ProcessGroup::keep_until_over(Pending pending) {
  const std::scoped_lock lock(mutex_);
  if (connection_) connection_->kept.push_back(std::move(pending));
}

void ProcessGroup::close() {
  refuse_a_forked_child(*this);
  std::unique_lock lock(mutex_);
  const std::unique_ptr<Connection> connection = std::move(connection_);
  lock.unlock();
  if (!connection) return;
  // An orderly end would wait for the peers.
  failed_ ? connection->backend->abort() : connection->backend->shutdown();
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
  refuse_a_forked_child(*group);
  const std::scoped_lock lock(mutex_);
  try {
    if (const std::optional<Pending> taken = std::exchange(pending, std::nullopt)) group->wait(*taken);
  } catch (const std::exception&) {
    failure_ = std::current_exception();
  }
  if (failure_) std::rethrow_exception(failure_);
}

}  // namespace capi::runtime
