#include "runtime/distributed/sockets.h"

#include <ifaddrs.h>
#include <netdb.h>
#include <netinet/in.h>
#include <poll.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <memory>
#include <system_error>
#include <thread>
#include <vector>

#include "runtime/base/refusals.h"

namespace capi::runtime {
namespace {

using std::chrono::milliseconds;

struct Address {
  sockaddr_storage bytes{};
  socklen_t size = sizeof bytes;

  sockaddr* get() { return reinterpret_cast<sockaddr*>(&bytes); }
};

std::string last_error() { return std::generic_category().message(errno); }

std::string in_numbers(const sockaddr* address) {
  std::array<char, NI_MAXHOST> text{};
  const socklen_t size = address->sa_family == AF_INET ? sizeof(sockaddr_in) : sizeof(sockaddr_in6);
  return getnameinfo(address, size, text.data(), text.size(), nullptr, 0, NI_NUMERICHOST) == 0 ? text.data() : "";
}

// IPv4 comes first, since Gloo needs all ranks in one family and that is the one that Python's usually take. With
// none, `why` says why.
std::vector<Address> resolve(const std::string& host, uint16_t port, std::string& why) {
  addrinfo wanted{};
  wanted.ai_socktype = SOCK_STREAM;
  addrinfo* first = nullptr;
  if (const int failure = getaddrinfo(host.c_str(), std::to_string(port).c_str(), &wanted, &first); failure != 0) {
    why = gai_strerror(failure);
    return {};
  }
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> owner(first, freeaddrinfo);
  std::vector<Address> found;
  for (const addrinfo* entry = first; entry != nullptr; entry = entry->ai_next) {
    Address& address = found.emplace_back();
    address.size = entry->ai_addrlen;
    std::memcpy(&address.bytes, entry->ai_addr, entry->ai_addrlen);
  }
  std::ranges::stable_partition(found, [](const Address& address) { return address.bytes.ss_family == AF_INET; });
  return found;
}

// False, with errno set, if it did not.
bool connects(const Socket& socket, Address& address, Deadline deadline) {
  if (connect(socket.get(), address.get(), address.size) != 0) {
    if (errno != EINPROGRESS) return false;
    // An address that never answers must not use up the time of the others.
    constexpr milliseconds kLongestTry(5000);
    pollfd waiting{socket.get(), POLLOUT, 0};
    int failure = ETIMEDOUT;
    socklen_t size = sizeof failure;
    if (poll(&waiting, 1, static_cast<int>(std::min(time_until(deadline), kLongestTry).count())) > 0) {
      getsockopt(socket.get(), SOL_SOCKET, SO_ERROR, &failure, &size);
    }
    errno = failure;
    if (failure != 0) return false;
  }
  // With no listener, a socket that is given the very port that it asks for connects to itself.
  Address own;
  getsockname(socket.get(), own.get(), &own.size);
  errno = ECONNREFUSED;
  return std::memcmp(&own.bytes, &address.bytes, address.size) != 0;
}

// So that what is left of an earlier connection does not keep a listener off its port.
Socket new_socket(const Address& address, int flags) {
  Socket made(socket(address.bytes.ss_family, SOCK_STREAM | SOCK_CLOEXEC | flags, 0));
  const int yes = 1;
  if (made.get() >= 0) setsockopt(made.get(), SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
  return made;
}

}  // namespace

milliseconds time_until(Deadline deadline) {
  return std::max(std::chrono::ceil<milliseconds>(deadline - std::chrono::steady_clock::now()), milliseconds(1));
}

std::string Socket::local_address() const {
  Address own;
  if (getsockname(descriptor_, own.get(), &own.size) != 0)
    throw PeerError("a socket has no address: ", last_error());
  return in_numbers(own.get());
}

Socket listen_at(const std::string& host, uint16_t port) {
  std::string why;
  for (Address& address : resolve(host, port, why)) {
    Socket made = new_socket(address, 0);
    if (made.get() >= 0 && bind(made.get(), address.get(), address.size) == 0 && listen(made.get(), SOMAXCONN) == 0)
      return made;
    why = last_error();
    // The other ranks would find whatever has it.
    if (errno == EADDRINUSE) break;
  }
  throw PeerError("rank 0 cannot listen at '", host, "', port ", port, ": ", why);
}

Route await_listener(const std::string& host, uint16_t port, Deadline deadline) {
  std::string why;
  do {
    for (Address& address : resolve(host, port, why)) {
      const Socket probe = new_socket(address, SOCK_NONBLOCK);
      if (probe.get() >= 0 && connects(probe, address, deadline))
        return {probe.local_address(), in_numbers(address.get())};
      why = last_error();
    }
    std::this_thread::sleep_for(std::min(time_until(deadline), milliseconds(50)));
  } while (std::chrono::steady_clock::now() < deadline);
  throw PeerError("rank 0 did not come in time to '", host, "', port ", port, ": ", why);
}

std::string interface_of(const std::string& address) {
  ifaddrs* first = nullptr;
  if (getifaddrs(&first) != 0) throw PeerError("the network interfaces cannot be listed: ", last_error());
  const std::unique_ptr<ifaddrs, void (*)(ifaddrs*)> owner(first, freeifaddrs);
  for (const ifaddrs* entry = first; entry != nullptr; entry = entry->ifa_next) {
    if (entry->ifa_addr == nullptr) continue;
    // All of 127.0.0.0/8 is the loopback's, though it lists one address.
    const std::string own = in_numbers(entry->ifa_addr);
    if (own == address || (own.starts_with("127.") && address.starts_with("127."))) return entry->ifa_name;
  }
  throw PeerError("no network interface has the address ", address);
}

}  // namespace capi::runtime
