// As in Python with use_reentrant=False, the graph is recorded as usual. Only the tensors that it would save are
// left out, and the first step of the backward pass to need one runs the function again.
#include "declared/autograd/checkpoint.h"

#include <ATen/Context.h>
#include <c10/core/GradMode.h>
#include <c10/util/ScopeExit.h>
#include <torch/csrc/autograd/saved_variable.h>

#include <mutex>

#include "runtime/autograd/saving.h"
#include "runtime/base/refusals.h"
#include "runtime/base/thread_modes.h"
#include "runtime/base/transformed.h"

namespace capi::runtime {
namespace {

using torch::autograd::SavedVariable;
using torch::autograd::SavedVariableHooks;

// The states of some default generators.
class RandomStates {
 public:
  void add(at::Device device) {
    if (std::ranges::count(states_, device, [](const auto& state) { return state.first.device(); }) > 0) return;
    at::Generator generator = at::globalContext().defaultGenerator(device);
    const std::scoped_lock lock(generator.mutex());
    states_.emplace_back(generator, generator.get_state());
  }

  // Exchanges them with the present ones.
  void swap() {
    for (auto& [generator, state] : states_) {
      const std::scoped_lock lock(generator.mutex());
      generator.set_state(std::exchange(state, generator.get_state()));
    }
  }

 private:
  std::vector<std::pair<at::Generator, at::Tensor>> states_;
};

std::string outline_of(const at::Tensor& tensor) {
  const std::string sizes = tensor.is_nested() ? "nested" : c10::str(tensor.sizes());
  return c10::str(c10::getDtypeNames(tensor.scalar_type()).first, " ", sizes, " on ", tensor.device());
}

struct Recomputed {
  at::Tensor tensor{};
  int64_t version = 0;
};

// In the second run, a tensor is saved as usual, and also noted.
class Noting final : public SavedVariableHooks {
 public:
  explicit Noting(std::vector<Recomputed>& all) : all_(all) {}

  void call_pack_hook(const at::Tensor& tensor) override {
    saved_ = tensor.tensor_data();
    all_.push_back({saved_, saved_._version()});
  }
  at::Tensor call_unpack_hook() override { return saved_; }

 private:
  std::vector<Recomputed>& all_;
  at::Tensor saved_;
};

class Segment {
 public:
  Segment(TensorFunction function, at::TensorList inputs, bool preserve_rng_state)
      : function_(std::move(function)) {
    modes_.autocast_cache = false;  // nothing would clear it after the second run
    if (preserve_rng_state) random_.add(at::kCPU);
    for (const at::Tensor& input : inputs) {
      // An inference tensor cannot be saved, but may serve as a mask or as indices.
      inputs_.emplace_back(input.is_inference() ? input.clone() : input, /*is_output=*/false);
      if (preserve_rng_state && !input.is_cpu() && !input.is_meta()) random_.add(input.device());
    }
  }

  std::vector<at::Tensor> run_first(at::TensorList inputs) {
    const auto finish = c10::make_scope_exit([&] { is_complete_ = true; });
    return function_(inputs);
  }

  size_t leave_out(const at::Tensor& tensor) {
    const std::scoped_lock lock(mutex_);
    slots_.push_back({outline_of(tensor)});
    return slots_.size() - 1;
  }

  at::Tensor take(size_t place) {
    const std::scoped_lock lock(mutex_);
    if (!slots_[place].value.tensor.defined()) run_again();
    const Recomputed value = std::exchange(slots_[place].value, {});
    TORCH_CHECK(value.tensor._version() == value.version,
                "The function of a checkpoint changes in place a tensor (", slots_[place].outline,
                ") that is needed to compute a gradient");
    return value.tensor;
  }

  void forget(size_t place) {
    Recomputed unused;  // it goes after the lock does, since a deleter is the host's code
    const std::scoped_lock lock(mutex_);
    slots_[place].is_wanted = false;
    std::swap(unused, slots_[place].value);
  }

 private:
  struct Slot {
    std::string outline;
    bool is_wanted = true;
    Recomputed value{};
  };

  std::vector<Recomputed> recompute() {
    const std::vector<at::Tensor> inputs =
        c10::fmap(inputs_, [](const SavedVariable& saved) { return saved.unpack(); });
    RandomStates random = random_;
    random.swap();
    const auto restore = c10::make_scope_exit([&, modes = ModeValues::of_this_thread()] {
      modes.install();
      random.swap();
    });
    modes_.install();
    std::vector<Recomputed> all;
    const SavingWith noting([&] { return std::make_unique<Noting>(all); });
    function_(inputs);
    return all;
  }

  void run_again() {
    std::vector<Recomputed> all = recompute();
    constexpr const char* kRule = "the function of a checkpoint must do the same in each run, but ";
    // A backward pass inside the function comes before the first run has saved all.
    if (is_complete_ ? all.size() != slots_.size() : all.size() < slots_.size())
      throw BadCallback(kRule, "it saved ", slots_.size(), " tensors at first and then ", all.size());
    for (size_t i = 0; i < slots_.size(); ++i) {
      if (const std::string outline = outline_of(all[i].tensor); outline != slots_[i].outline)
        throw BadCallback(kRule, "it saved ", slots_[i].outline, " at first and then ", outline);
      if (slots_[i].is_wanted) slots_[i].value = std::move(all[i]);
    }
  }

  std::recursive_mutex mutex_;
  TensorFunction function_;
  std::vector<SavedVariable> inputs_;
  ModeValues modes_ = ModeValues::of_this_thread();
  RandomStates random_;
  std::vector<Slot> slots_;
  bool is_complete_ = false;
};

// In the first run, this is saved in place of a tensor.
class LeftOut final : public SavedVariableHooks {
 public:
  explicit LeftOut(std::shared_ptr<Segment> segment) : segment_(std::move(segment)) {}
  ~LeftOut() override {
    if (place_ != kUnused) segment_->forget(place_);
  }

  void call_pack_hook(const at::Tensor& tensor) override { place_ = segment_->leave_out(tensor); }
  at::Tensor call_unpack_hook() override { return segment_->take(place_); }

 private:
  static constexpr size_t kUnused = SIZE_MAX;
  std::shared_ptr<Segment> segment_;
  size_t place_ = kUnused;
};

}  // namespace

std::vector<at::Tensor> autograd_checkpoint(TensorFunction function, at::TensorList inputs,
                                            bool preserve_rng_state) {
  refuse_in_a_transform("A checkpoint");
  if (!c10::GradMode::is_enabled()) return function(inputs);
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (inputs[i]._fw_grad(/*level=*/0).defined())
      throw InvalidArgument("inputs", "has a dual tensor at ", i, ", whose tangent may be gone by the second run");
  }
  const auto segment = std::make_shared<Segment>(std::move(function), inputs, preserve_rng_state);
  const SavingWith leaving_out([&] { return std::make_unique<LeftOut>(segment); });
  return segment->run_first(inputs);
}

}  // namespace capi::runtime
