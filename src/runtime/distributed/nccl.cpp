#include <c10/core/DeviceGuard.h>
#include <c10/util/env.h>

#include <torch/csrc/distributed/c10d/Backend.hpp>

#include "runtime/base/refusals.h"
#include "runtime/device/toolkit.h"
#include "runtime/distributed/backends.h"
#include "runtime/distributed/sockets.h"

namespace capi::runtime {
namespace {

// Neither LibTorch nor NCCL has any other way to be told these.
void set_environment(const std::string& local_address) {
  // Otherwise a watchdog thread ends the process when a peer fails.
  c10::utils::set_env("TORCH_NCCL_BLOCKING_WAIT", "1");
  c10::utils::set_env("NCCL_SOCKET_IFNAME", ("=" + interface_of(local_address)).c_str(), /*overwrite=*/false);
  // Its service for status queries listens at a port of its own.
  c10::utils::set_env("NCCL_RAS_ENABLE", "0", /*overwrite=*/false);
}

c10::intrusive_ptr<c10d::Backend> connect_nccl(const c10::intrusive_ptr<c10d::Store>& store,
                                               const Membership& member, const std::string& local_address) {
  set_environment(local_address);
  const c10::DeviceGuard on_its_gpu(member.device);
  return toolkit().connect_nccl(store, member.rank, member.size, member.timeout);
}

}  // namespace

Connect* nccl_backend() {
  if (toolkit().has_nccl()) return connect_nccl;
  throw Unsupported("torch-capi was built without NCCL's header; name its folder with -DCAPI_NCCL_HEADERS=");
}

}  // namespace capi::runtime
