// Finding the other ranks, in the way that torch.distributed does, so that Python's ranks can be among them.
#pragma once

#include <memory>

#include "runtime/distributed/backends.h"

namespace capi::runtime {

struct Meeting {
  std::string address;
  uint16_t port;
  bool launcher_listens;  // as torchrun does; otherwise rank 0 does
};

// It returns or throws within the member's timeout.
std::shared_ptr<c10d::Backend> join(const Meeting& meeting, const Membership& member, Connect* connect);

}  // namespace capi::runtime
