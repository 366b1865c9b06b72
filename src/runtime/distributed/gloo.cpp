#include "runtime/base/refusals.h"
#include "runtime/distributed/backends.h"

#ifdef CAPI_HAS_GLOO

// Gloo's headers may be of another release than LibTorch's own Gloo. That does no harm while its objects are only
// passed on by pointer.
#define USE_C10D_GLOO
#include <torch/csrc/distributed/c10d/ProcessGroupGloo.hpp>

#include <sstream>

namespace capi::runtime {
namespace {

c10::intrusive_ptr<c10d::Backend> connect_gloo(const c10::intrusive_ptr<c10d::Store>& store,
                                               const Membership& member, const std::string& local_address) {
  using Gloo = c10d::ProcessGroupGloo;
  const auto options = Gloo::Options::create(member.timeout);
  std::istringstream named(c10::utils::get_env("GLOO_SOCKET_IFNAME").value_or(""));
  for (std::string name; std::getline(named, name, ',');)
    options->devices.push_back(Gloo::createDeviceForInterface(name));
  if (options->devices.empty()) options->devices.push_back(Gloo::createDeviceForHostname(local_address));
  options->threads = 2 * static_cast<int>(options->devices.size());
  return c10::make_intrusive<Gloo>(store, member.rank, member.size, options);
}

}  // namespace

Connect* gloo_backend() { return connect_gloo; }

}  // namespace capi::runtime

#else

capi::runtime::Connect* capi::runtime::gloo_backend() {
  throw Unsupported("torch-capi was built without Gloo's headers, which Debian has as libgloo-dev");
}

#endif
