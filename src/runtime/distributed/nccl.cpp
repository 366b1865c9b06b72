#include "runtime/base/refusals.h"
#include "runtime/device/toolkit.h"
#include "runtime/distributed/backends.h"

#ifdef CAPI_HAS_NCCL

#define USE_C10D_NCCL
#include <c10/core/DeviceGuard.h>
#include <c10/util/env.h>

// The newest LibTorch has only its second backend for NCCL.
#if __has_include(<torch/csrc/distributed/c10d/ProcessGroupNCCL.hpp>)
#include <torch/csrc/distributed/c10d/ProcessGroupNCCL.hpp>
using Nccl = c10d::ProcessGroupNCCL;
#else
#include <torch/csrc/distributed/c10d/nccl2/ProcessGroupNCCL.hpp>
using Nccl = c10d::nccl2::ProcessGroupNCCL;
#endif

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
  const auto options = Nccl::Options::create();
  options->timeout = member.timeout;
  c10::intrusive_ptr<c10d::Backend> backend = c10::make_intrusive<Nccl>(store, member.rank, member.size, options);
  backend->setBoundDeviceId(member.device);
  backend->eagerConnectSingleDevice(member.device);
  return backend;
}

}  // namespace

Connect* nccl_backend() {
  toolkit();
  return connect_nccl;
}

}  // namespace capi::runtime

#else

capi::runtime::Connect* capi::runtime::nccl_backend() {
  toolkit();
  throw Unsupported("torch-capi was built without NCCL's header; name its folder with -DCAPI_NCCL_HEADERS=");
}

#endif
