#include "declared/tensor/random.h"

#include <ATen/CPUGeneratorImpl.h>
#include <ATen/Context.h>

#include <mutex>

#include "process/cuda_presence.h"
#include "runtime/base/devices.h"
#include "runtime/base/transformed.h"
#include "runtime/device/gpu_random.h"
#include "runtime/device/on_device.h"

namespace capi::runtime {

void manual_seed(int64_t seed) {
  if (at::getAccelerator() != at::kCUDA) return at::manual_seed(static_cast<uint64_t>(seed));
  generator_set_seed(at::detail::getDefaultCPUGenerator(), seed);
  if (!lost_gpus_in_a_fork()) seed_gpus(std::nullopt, static_cast<uint64_t>(seed));
}

at::Generator generator_new(std::optional<at::Device> device) {
  if (!device || device->is_cpu()) return at::detail::createCPUGenerator();
  const at::Device place = started_device(*device, "device");
  const OnDevice current(place);
  return tracked(at::globalContext().getAcceleratorHooksInterface(place.type()).getNewGenerator(place.index()));
}

at::Generator generator_default(std::optional<at::Device> device) {
  return at::globalContext().defaultGenerator(existing_device(device.value_or(at::kCPU), "device"));
}

at::Generator generator_clone(at::Generator self) {
  std::unique_lock lock(self.mutex());
  at::Generator copy = self.clone();
  lock.unlock();  // seeding takes the list's lock first
  return tracked(std::move(copy));
}

void generator_set_seed(at::Generator self, int64_t seed) {
  const std::scoped_lock lock(self.mutex());
  self.set_current_seed(static_cast<uint64_t>(seed));
}

int64_t generator_seed(at::Generator self) {
  const std::scoped_lock lock(self.mutex());
  return static_cast<int64_t>(self.current_seed());
}

at::Device generator_device(at::Generator self) { return self.device(); }

at::Tensor generator_state(at::Generator self) {
  const OutsideTransforms plain;
  const std::scoped_lock lock(self.mutex());
  return self.get_state();
}

void generator_set_state(at::Generator self, const at::Tensor& state) {
  // LibTorch reads the state as a struct, straight from the tensor's memory, which a view may not align.
  const OutsideTransforms plain;
  at::Tensor aligned = without_gradient_wrappers(state);
  if (aligned.is_cpu() && aligned.layout() == at::kStrided) aligned = aligned.clone();
  const std::scoped_lock lock(self.mutex());
  self.set_state(aligned);
}

void cuda_manual_seed(std::optional<int64_t> index, int64_t seed) {
  if (lost_gpus_in_a_fork()) need_cuda();
  seed_gpus(possible_gpu(index).index(), static_cast<uint64_t>(seed));
}

}  // namespace capi::runtime
