// LibTorch asks the default engine for the hooks, and only Python's engine has any. So on a thread that wants some,
// the default engine is one of ours, which leaves all else to the real one.
#include "runtime/autograd/saving.h"

#include <torch/csrc/autograd/engine.h>

#include <atomic>
#include <mutex>

namespace capi::runtime {
namespace {

using torch::autograd::Engine;

thread_local const SavingWith::MakeHooks* hooks_of_this_thread = nullptr;
std::atomic<Engine*> real_engine{nullptr};

// The parameters of Engine::execute differ between releases.
template <class Execute>
class HookEngine;

template <class... Parameters>
class HookEngine<torch::autograd::variable_list (Engine::*)(Parameters...)> final : public Engine {
 public:
  std::unique_ptr<torch::autograd::SavedVariableHooks> get_default_saved_variable_hooks() override {
    return (*hooks_of_this_thread)();
  }

  std::unique_ptr<torch::autograd::AnomalyMetadata> make_anomaly_metadata() override {
    return real_engine.load()->make_anomaly_metadata();
  }

  torch::autograd::variable_list execute(Parameters... arguments) override {
    return real_engine.load()->execute(arguments...);
  }
};

Engine& engine_of_this_thread() {
  if (hooks_of_this_thread == nullptr) return *real_engine;
  // Never destroyed, so that it serves during exit.
  static auto* const engine = new HookEngine<decltype(&Engine::execute)>;
  return *engine;
}

}  // namespace

SavingWith::SavingWith(MakeHooks make)
    : make_(std::move(make)), outer_(std::exchange(hooks_of_this_thread, nullptr)) {
  if (!make_) return;
  // Each time, since Python puts its own engine in place when it imports torch.
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  real_engine = &Engine::get_default_engine();
  torch::autograd::set_default_engine_stub(engine_of_this_thread);
  hooks_of_this_thread = &make_;
}

SavingWith::~SavingWith() { hooks_of_this_thread = outer_; }

}  // namespace capi::runtime
