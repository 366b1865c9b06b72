#include "thc/state.h"

#include <ATen/CPUGeneratorImpl.h>
#include <ATen/Context.h>
#include <c10/core/impl/VirtualGuardImpl.h>

#include <cstdlib>
#include <new>

#include "process/cuda_presence.h"
#include "process/visit.h"
#include "thc/call.h"

namespace capi::thc {
namespace {

constexpr const char* kDeviceVariable = "CAPI_THC_DEVICE";

// Empty if the device can be used.
std::string fault_of(at::DeviceType type, int64_t index) {
  if (type == at::kCPU && index <= 0) return "";
  if (type != at::kCUDA) return "but THC runs on cpu and on cuda";
  if (gpu_count() == 0) return c10::str("but ", why_no_cuda());
  return index < gpu_count() ? "" : c10::str("but the number of GPUs is ", gpu_count());
}

std::optional<at::Device> parse_device(const char* text) {
  try {
    return at::Device(text);
  } catch (const c10::Error&) {
    return std::nullopt;
  }
}

at::Device automatic_device() {
  const char* const text = std::getenv(kDeviceVariable);
  if (text == nullptr || *text == '\0') return gpu_count() > 0 ? at::kCUDA : at::kCPU;
  const std::optional<at::Device> named = parse_device(text);
  const std::string fault = named ? fault_of(named->type(), named->index()) : "not cpu, cuda or cuda:N";
  if (!named || !fault.empty()) throw std::runtime_error(c10::str(kDeviceVariable, " is '", text, "', ", fault));
  return *named;
}

void start(const Call& call) { call.state->start(); }

void stop(const Call& call) { call.state->stop(); }

bool set_device(const Call& call, const Pointer<const capi_device>& device) {
  if (device.pointer == nullptr || device->type == 0) {
    call.state->choose_device(std::nullopt);
    return true;
  }
  const at::DeviceType type = device->type == CAPI_DEVICE_CUDA ? at::kCUDA : at::kCPU;
  if (type == at::kCPU && device->type != CAPI_DEVICE_CPU) device.refuse("is neither cpu nor cuda");
  if (device->index < -1) device.refuse("has the index ", device->index);
  if (const std::string fault = fault_of(type, device->index); !fault.empty()) {
    device.refuse("is ", type, " with the index ", device->index, ", ", fault);
  }
  call.state->choose_device(at::Device(type, static_cast<at::DeviceIndex>(device->index)));
  return true;
}

bool get_device(const Call& call, const Pointer<capi_device>& device) {
  const at::Device found = call.device();
  *device = {found.is_cuda() ? CAPI_DEVICE_CUDA : CAPI_DEVICE_CPU, found.index()};
  return true;
}

THCState* allocate(const Call& /*call*/) { return new THCState; }

}  // namespace
}  // namespace capi::thc

using namespace capi::thc;

void THCState::start() {
  const std::scoped_lock lock(mutex_);
  if (!device_) device_ = automatic_device();
  started_ = true;
}

void THCState::stop() {
  const std::scoped_lock lock(mutex_);
  started_ = false;
  generators_.clear();
  common_seed_.reset();
}

void THCState::choose_device(std::optional<at::Device> chosen) {
  const std::scoped_lock lock(mutex_);
  device_ = chosen || !started_ ? chosen : automatic_device();
}

at::Device THCState::device() const {
  std::unique_lock lock(mutex_);
  const at::Device chosen = device_.value_or(at::kCPU);
  lock.unlock();
  if (!chosen.is_cuda()) return at::kCPU;
  at::globalContext().lazyInitDevice(at::kCUDA);
  return chosen.has_index() ? chosen : c10::impl::VirtualGuardImpl(at::kCUDA).getDevice();
}

at::Generator THCState::generator(at::Device device) {
  const std::scoped_lock lock(mutex_);
  for (const at::Generator& known : generators_) {
    if (known.device() == device) return known;
  }
  at::Generator made = device.is_cpu() ? at::detail::createCPUGenerator()
                                       : at::detail::getCUDAHooks().getNewGenerator(device.index());
  made.set_current_seed(common_seed_ ? *common_seed_ : c10::detail::getNonDeterministicRandom());
  return generators_.emplace_back(std::move(made));
}

void THCState::seed_all(uint64_t seed) {
  const std::scoped_lock lock(mutex_);
  common_seed_ = seed;
  generators_.clear();
}

void THCState::keep_failure(const Message& message) noexcept {
  const std::scoped_lock lock(mutex_);
  if (failed_) return;
  failure_ = message;
  failed_ = true;
}

THCState* THCState_alloc() { return CAPI_THC_INVOKE(NoState, nullptr, THCudaTensor, allocate); }

void THCudaInit(THCState* state) { CAPI_THC_INVOKE(AnyState, state, THCudaTensor, start); }

// Once LibTorch has shut down there is nothing left to stop, and a late destructor of the client's may well ask.
void THCudaShutdown(THCState* state) {
  if (capi::Visit::obstacle() == nullptr) CAPI_THC_INVOKE(AnyState, state, THCudaTensor, stop);
}

void THCState_free(THCState* state) {
  const capi::Visit visit;
  if (capi::Visit::obstacle() == nullptr) delete state;
}

bool capi_thc_set_device(THCState* state, const capi_device* device) {
  return CAPI_THC_INVOKE(AnyState, state, THCudaTensor, set_device, device);
}

bool capi_thc_device(THCState* state, capi_device* device) { return CALL(get_device, device); }

const char* capi_thc_error(THCState* state) { return state != nullptr ? state->kept_failure() : nullptr; }

void capi_thc_clear_error(THCState* state) {
  if (state != nullptr) state->forget_failure();
}
