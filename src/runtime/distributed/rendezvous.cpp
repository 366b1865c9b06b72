#include "runtime/distributed/rendezvous.h"

#include <torch/csrc/distributed/c10d/Backend.hpp>
#include <torch/csrc/distributed/c10d/PrefixStore.hpp>
#include <torch/csrc/distributed/c10d/TCPStore.hpp>

#include <future>
#include <thread>

#include "process/visit.h"
#include "runtime/base/refusals.h"
#include "runtime/distributed/quiet_pipes.h"
#include "runtime/distributed/sockets.h"

namespace capi::runtime {
namespace {

using std::chrono::milliseconds;
using StoreRef = c10::intrusive_ptr<c10d::Store>;

// Gloo gives each rank in turn the whole timeout. With this they share it.
class StoreWithDeadline final : public c10d::PrefixStore {
 public:
  StoreWithDeadline(std::string prefix, StoreRef store, Deadline deadline)
      : PrefixStore(std::move(prefix), std::move(store)), deadline_(deadline) {}

  void lift_deadline() { deadline_ = Deadline::max(); }

  using PrefixStore::wait;
  void wait(const std::vector<std::string>& keys, const milliseconds& timeout) override {
    try {
      PrefixStore::wait(keys, std::min(timeout, time_until(deadline_)));
    } catch (const c10::DistStoreError&) {
      // Gloo's key for a rank's address ends with its number.
      const std::string& key = keys.at(0);
      throw PeerError("rank ", key.substr(key.rfind('/') + 1), " did not come in time");
    }
  }

 private:
  std::atomic<Deadline> deadline_;
};

// The store, and the address of this machine that leads to it.
std::pair<StoreRef, std::string> open_store(const Meeting& meeting, const Membership& member, Deadline deadline) {
  c10d::TCPStoreOptions options;
  options.port = meeting.port;
  options.isServer = member.rank == 0 && !meeting.launcher_listens;
  Route route;
  if (options.isServer) {
    Socket listener = listen_at(meeting.address, meeting.port);
    const std::string own = listener.local_address();
    route = {own, own};
    options.masterListenFd = listener.release();
  } else {
    route = await_listener(meeting.address, meeting.port, deadline);
    options.numWorkers = member.size;  // so that this rank counts itself in, which a server of Python's waits for
  }
  options.timeout = time_until(deadline);
  return {c10::make_intrusive<c10d::TCPStore>(route.remote, options), route.local};
}

// How often this rank has come to the store before. Python's ranks neither count nor mind.
int64_t earlier_visits(c10d::Store& store, const Membership& member) {
  return store.add("torch-capi/visits/" + std::to_string(member.rank), 1) - 1;
}

struct Venue {
  StoreRef store;
  std::string local_address;
  int64_t group_number;
};

// A store keeps the addresses of an earlier group. A launcher's lives on, so there each group takes the next
// number, as in Python. Rank 0's goes when it closes that group, perhaps in the middle of our asking, and then it
// opens another.
Venue find_venue(const Meeting& meeting, const Membership& member, Deadline deadline) {
  for (;; std::this_thread::sleep_for(milliseconds(50))) {
    const auto is_late = [&] { return std::chrono::steady_clock::now() >= deadline; };
    try {
      auto [store, local_address] = open_store(meeting, member, deadline);
      const int64_t visits = earlier_visits(*store, member);
      if (visits == 0 || meeting.launcher_listens) return {std::move(store), std::move(local_address), visits};
    } catch (const c10::DistNetworkError&) {
      if (member.rank == 0 || is_late()) throw;
    }
    if (is_late())
      throw PeerError("rank 0 still has a group at that port which another rank ", member.rank, " has joined");
  }
}

std::shared_ptr<c10d::Backend> join_by(const Meeting& meeting, const Membership& member, Connect* connect,
                                       Deadline deadline) {
  auto [store, local_address, group_number] = find_venue(meeting, member, deadline);
  store = c10::make_intrusive<c10d::PrefixStore>("default_pg", store);
  store = c10::make_intrusive<c10d::PrefixStore>(std::to_string(group_number) + "/", store);
  const auto hurried =
      c10::make_intrusive<StoreWithDeadline>(member.device.is_cpu() ? "cpu/" : "cuda/", store, deadline);
  const c10::intrusive_ptr<c10d::Backend> backend = connect(hurried, member, local_address);
  hurried->lift_deadline();
  hurried->setTimeout(member.timeout);
  return {backend.get(), [held = backend](c10d::Backend* /*same*/) mutable { held.reset(); }};
}

}  // namespace

// Some of c10d's waits have no limit, such as for a listener that accepts and then says nothing. So the work is
// done on a thread that can be left behind. Its own deadline is a little earlier, so that it nearly always ends
// first.
std::shared_ptr<c10d::Backend> join(const Meeting& meeting, const Membership& member, Connect* connect) {
  const Deadline last = std::chrono::steady_clock::now() + member.timeout;
  const Deadline own = last - std::min(member.timeout / 10, milliseconds(1000));
  std::packaged_task task([=] {
    const Visit visit;
    const QuietPipes quiet;
    try {
      return join_by(meeting, member, connect, own);
    } catch (...) {
      rethrow_for_peers();
    }
  });
  auto outcome = task.get_future();
  std::thread joining(std::move(task));
  if (outcome.wait_until(last) == std::future_status::timeout) {
    joining.detach();
    throw PeerError("the ranks at '", meeting.address, "', port ", meeting.port, " did not connect in time");
  }
  joining.join();
  return outcome.get();
}

}  // namespace capi::runtime
