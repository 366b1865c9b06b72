#include "runtime/device/gpu_random.h"

#include <ATen/detail/CUDAHooksInterface.h>
#include <c10/util/Logging.h>

#include <map>
#include <mutex>

#include "process/cuda_presence.h"
#include "process/libtorch_release.h"

namespace capi::runtime {
namespace {

struct GpuRandom {
  std::mutex mutex;
  bool is_starting = false;
  std::optional<uint64_t> seed_of_all;
  std::map<at::DeviceIndex, uint64_t> later_seeds;
  std::vector<c10::weak_intrusive_ptr<c10::GeneratorImpl>> generators;
};

GpuRandom& gpu_random() {
  static auto* const state = new GpuRandom;  // never destroyed, so that it serves during exit
  return *state;
}

// Not through at::Context, which would wait for the start that may be calling this.
void set_seeds(GpuRandom& state) {
  const std::optional<uint64_t> of_all = std::exchange(state.seed_of_all, std::nullopt);
  std::map<at::DeviceIndex, uint64_t> seeds = std::exchange(state.later_seeds, {});
  for (int index = 0; of_all && index < gpu_count(); ++index) seeds.emplace(index, *of_all);
  for (const auto& [index, seed] : seeds) {
    if (index >= gpu_count()) {
      TORCH_WARN("cuda_manual_seed was given GPU ", +index, ", but there are ", gpu_count(), " GPUs");
      continue;
    }
    at::Generator generator = at::detail::getCUDAHooks().getDefaultGenerator(index);
    const std::scoped_lock lock(generator.mutex());
    generator.set_current_seed(seed);
  }
}

// Whatever first uses a GPU, be it an operator or a model that is being loaded, LibTorch reports it to this logger.
// There is no other way to be told.
[[gnu::constructor]] void seed_at_the_start() {
  if (libtorch_mismatch() != nullptr || !at::detail::getCUDAHooks().isBuilt()) return;
  c10::SetAPIUsageLogger([](const std::string& event) {
    if (event != "aten.init.cuda") return;
    const std::scoped_lock lock(gpu_random().mutex);
    gpu_random().is_starting = true;
    set_seeds(gpu_random());
  });
}

}  // namespace

void seed_gpus(std::optional<at::DeviceIndex> index, uint64_t seed) {
  GpuRandom& state = gpu_random();
  const std::scoped_lock lock(state.mutex);
  if (index) {
    state.later_seeds[*index] = seed;
  } else {
    state.seed_of_all = seed;
    state.later_seeds.clear();
  }
  if (state.is_starting || gpus_have_started()) set_seeds(state);
}

at::Generator tracked(at::Generator generator) {
  if (!generator.device().is_cuda()) return generator;
  const std::scoped_lock lock(gpu_random().mutex);
  auto& all = gpu_random().generators;
  if (all.size() == all.capacity()) {
    std::erase_if(all, [](const auto& weak) { return weak.expired(); });
    all.reserve(2 * all.size());
  }
  all.emplace_back(generator.getIntrusivePtr());
  return generator;
}

std::vector<at::Generator> tracked_generators(at::Device device) {
  const std::scoped_lock lock(gpu_random().mutex);
  std::vector<at::Generator> found;
  for (const auto& weak : gpu_random().generators) {
    if (const auto generator = weak.lock(); generator && generator->device() == device)
      found.emplace_back(generator);
  }
  return found;
}

}  // namespace capi::runtime
