// The members of the classes in runtime/process_group.h.
#include <c10/core/DeviceGuard.h>
#include <unistd.h>
#include <torch/csrc/distributed/c10d/Backend.hpp>

#include "runtime/distributed/quiet_pipes.h"
#include "runtime/process_group.h"
#include "runtime/refusals.h"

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

Completion ProcessGroup::start(const std::function<Completion(c10d::Backend&)>& operation) {
  refuse_a_forked_child(*this);
  const std::scoped_lock lock(mutex_);
  if (!connection_) throw InvalidArgument("self", "has been closed");
  const QuietPipes quiet;
  const c10::DeviceGuard on_its_device(device);
  try {
    return operation(*connection_->backend);
  } catch (...) {
    failed_ = true;
    rethrow_for_peers();
  }
}

void ProcessGroup::wait(const Completion& completion) {
  try {
    completion();
  } catch (...) {
    failed_ = true;
    rethrow_for_peers();
  }
}

void ProcessGroup::keep_until_closed(Completion completion) {
  const std::scoped_lock lock(mutex_);
  if (connection_) connection_->kept.push_back(std::move(completion));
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

Work::~Work() {
  if (!completion) return;
  try {
    if (group->is_in_a_forked_child()) {
      std::ignore = new Completion(std::move(completion));
    } else if (needs_keeping) {
      group->keep_until_closed(std::move(completion));
    }
  } catch (const std::bad_alloc&) {
    return;  // the peer's side of it will time out
  }
}

void Work::wait() {
  refuse_a_forked_child(*group);
  const std::scoped_lock lock(mutex_);
  try {
    if (const Completion pending = std::exchange(completion, nullptr)) group->wait(pending);
  } catch (const std::exception&) {
    failure_ = std::current_exception();
  }
  if (failure_) std::rethrow_exception(failure_);
}

}  // namespace capi::runtime
