// Making each of c10d's backends.
#pragma once

#include <c10/core/Device.h>
#include <c10/util/intrusive_ptr.h>

#include <chrono>
#include <string>

namespace c10d {
class Backend;
class Store;
}  // namespace c10d

namespace capi::runtime {

struct Membership {
  int rank;
  int size;
  std::chrono::milliseconds timeout;
  at::Device device;
};

// It listens only at the local address, and returns once it is connected to all ranks.
using Connect = c10::intrusive_ptr<c10d::Backend>(const c10::intrusive_ptr<c10d::Store>& store,
                                                  const Membership& member, const std::string& local_address);

// Each throws Unsupported if the build, or the machine, lacks that backend.
Connect* gloo_backend();
Connect* nccl_backend();

}  // namespace capi::runtime
