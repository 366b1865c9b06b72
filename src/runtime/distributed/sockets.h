// The little of networking that c10d does not do as we need: its server listens on every interface, and its client
// overruns its timeout. Failures are PeerErrors.
#pragma once

#include <unistd.h>

#include <chrono>
#include <cstdint>
#include <string>
#include <utility>

namespace capi::runtime {

using Deadline = std::chrono::steady_clock::time_point;

// At least 1 ms, since to c10d 0 means for ever.
std::chrono::milliseconds time_until(Deadline deadline);

class Socket {
 public:
  explicit Socket(int descriptor) : descriptor_(descriptor) {}
  Socket(Socket&& other) noexcept : descriptor_(other.release()) {}
  ~Socket() {
    if (descriptor_ >= 0) close(descriptor_);
  }

  [[nodiscard]] int get() const { return descriptor_; }
  int release() { return std::exchange(descriptor_, -1); }

  // In numbers.
  [[nodiscard]] std::string local_address() const;

 private:
  int descriptor_;
};

// On one address of the host's name, IPv4 if it has one.
Socket listen_at(const std::string& host, uint16_t port);

// The two ends of a connection, in numbers.
struct Route {
  std::string local;
  std::string remote;
};

// Tries again and again until something listens there.
Route await_listener(const std::string& host, uint16_t port, Deadline deadline);

// The name of the network interface that has this address.
std::string interface_of(const std::string& address);

}  // namespace capi::runtime
