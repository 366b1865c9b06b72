#include "declared/device/cuda.h"

#include <ATen/Context.h>
#include <c10/core/impl/VirtualGuardImpl.h>

#include "process/cuda_presence.h"
#include "runtime/base/devices.h"
#include "runtime/device/on_device.h"
#include "runtime/device/toolkit.h"

namespace capi::runtime {
namespace {

GpuProperties properties(std::optional<int64_t> index) {
  const Toolkit& cuda = toolkit();
  return cuda.properties(started_gpu(index));
}

at::Context& switches() {
  need_possible_cuda();
  return at::globalContext();
}

}  // namespace

bool cuda_is_available() { return gpu_count() > 0; }

int64_t cuda_device_count() { return gpu_count(); }

std::string cuda_device_name(std::optional<int64_t> index) { return properties(index).name; }

std::tuple<int64_t, int64_t> cuda_device_capability(std::optional<int64_t> index) {
  const GpuProperties found = properties(index);
  return {found.major_version, found.minor_version};
}

int64_t cuda_current_device() { return started_gpu(std::nullopt).index(); }

void cuda_set_current_device(int64_t index) {
  const at::Device device = started_gpu(index);
  c10::impl::VirtualGuardImpl(at::kCUDA).setDevice(device);
}

void cuda_synchronize(std::optional<int64_t> index) {
  const at::Device device = started_gpu(index);
  const OnDevice current(device);
  c10::impl::VirtualGuardImpl(at::kCUDA).synchronizeDevice(device.index());
}

void cuda_set_tf32(bool for_matmul, bool for_cudnn) {
  at::Context& context = switches();
  context.setAllowTF32CuBLAS(for_matmul);
  context.setAllowTF32CuDNN(for_cudnn);
}

std::tuple<bool, bool> cuda_tf32() {
  const at::Context& context = switches();
  return {context.allowTF32CuBLAS(), context.allowTF32CuDNN()};
}

void cuda_set_cudnn(bool enabled, bool benchmark, bool deterministic) {
  at::Context& context = switches();
  context.setUserEnabledCuDNN(enabled);
  context.setBenchmarkCuDNN(benchmark);
  context.setDeterministicCuDNN(deterministic);
}

std::tuple<bool, bool, bool> cuda_cudnn() {
  const at::Context& context = switches();
  return {context.userEnabledCuDNN(), context.benchmarkCuDNN(), context.deterministicCuDNN()};
}

}  // namespace capi::runtime
