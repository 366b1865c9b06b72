// torch::autograd::Function would give every function one name, and holds a lock during backward, on which a
// backward pass within it that reaches the same step would hang. So the step in the graph is our own.
#include "declared/autograd/custom_function.h"

#include <c10/util/ScopeExit.h>
#include <torch/csrc/autograd/custom_function.h>

#include <algorithm>
#include <mutex>
#include <unordered_set>

#include "runtime/autograd/autograd_ctx.h"
#include "runtime/base/optional_tensors.h"
#include "runtime/base/refusals.h"
#include "runtime/base/transformed.h"

namespace capi::runtime {
namespace {

namespace autograd = torch::autograd;
using Contents = AutogradCtx::Contents;
using Phase = AutogradCtx::Phase;
using Tensors = std::vector<at::Tensor>;

// A shared_ptr in the older releases, and an intrusive one in the newer.
using NodePointer = decltype(autograd::Edge::function);

// Lends `contents` to the host for one call.
Tensors run_pass(const AutogradPass& pass, Contents& contents, at::TensorList inputs) {
  const auto ctx = c10::make_intrusive<AutogradCtx>();
  std::swap(ctx->contents, contents);
  const auto take_back = c10::make_scope_exit([&] { std::swap(ctx->contents, contents); });
  return pass(*ctx, inputs);
}

// The newer releases free a step's contents before the step, which a saved tensor may still point to weakly.
template <class Base>
class Releasing : public Base {
 public:
  virtual void release_contents() = 0;
};

template <std::derived_from<c10::intrusive_ptr_target> Base>
class Releasing<Base> : public Base {
 public:
  virtual void release_contents() = 0;
  void release_resources() override {
    Base::release_resources();
    release_contents();
  }
};

class HostStep final : public Releasing<autograd::Node> {
 public:
  HostStep(std::string_view name, AutogradPass backward) : name_(name), backward_(std::move(backward)) {}

  std::string name() const override { return name_; }

  // Once the outputs point to this step.
  void remember(const Contents& forward, const Tensors& outputs) {
    materialize_grads_ = forward.materialize_grads;
    for (const at::Tensor& output : outputs) {
      outputs_.push_back(output.defined() ? std::optional(autograd::VariableInfo(output)) : std::nullopt);
    }
    for (const at::Tensor& tensor : forward.saved) {
      // An output must not be held with its graph, which holds this. A view changed in place leads here indirectly.
      const auto is_it = [&](const at::Tensor& changed) { return changed.is_same(tensor); };
      const bool changed_view = tensor.defined() && tensor.is_view() && std::ranges::any_of(forward.dirty, is_it);
      saved_.emplace_back(tensor, changed_view || (tensor.defined() && tensor.grad_fn().get() == this),
                          changed_view);
    }
  }

  void release_variables() override {
    std::vector<autograd::SavedVariable> released;  // after the lock, since a deleter is the host's code
    const std::scoped_lock lock(mutex_);
    released.swap(saved_);
    saved_are_gone_ |= !released.empty();
  }

  std::vector<bool> needs_input_grad(bool in_backward) const {
    std::vector<bool> needed(num_outputs());
    for (size_t i = 0; i < needed.size(); ++i) {
      needed[i] = in_backward ? task_should_compute_output(i) : should_compute_output(i);
    }
    return needed;
  }

 private:
  Tensors apply(Tensors&& grads) override {
    at::OptionalDeviceGuard device;
    for (size_t i = 0; materialize_grads_ && i < outputs_.size(); ++i) {
      const std::optional<autograd::VariableInfo>& output = outputs_[i];
      if (output && !grads[i].defined()) grads[i] = output->zeros(device);
    }
    Contents contents{Phase::Backward, needs_input_grad(true), unpack()};
    Tensors results = run_pass(backward_, contents, grads);
    if (results.size() != num_outputs()) {
      throw BadCallback("the backward of '", name_, "' must give a gradient for each of its ", num_outputs(),
                        " inputs, but gave ", results.size());
    }
    // With no gradient coming in, none going out is the right answer.
    const bool had_a_grad = std::ranges::any_of(grads, [](const at::Tensor& grad) { return grad.defined(); });
    for (size_t i = 0; had_a_grad && i < results.size(); ++i) {
      if (results[i].defined() || !contents.needs_input_grad[i]) continue;
      throw BadCallback("the backward of '", name_, "' gave NULL for input ", i, ", which needs a gradient");
    }
    return results;
  }

  Tensors unpack() {
    const std::scoped_lock lock(mutex_);
    TORCH_CHECK(!saved_are_gone_, autograd::ERR_BACKWARD_TWICE);
    Tensors tensors;
    tensors.reserve(saved_.size());
    for (const autograd::SavedVariable& saved : saved_) tensors.push_back(saved.unpack(getptr()));
    return tensors;
  }

  void release_contents() override {
    saved_.clear();
    backward_ = nullptr;
  }

  std::string name_;
  AutogradPass backward_;
  std::vector<std::optional<autograd::VariableInfo>> outputs_;
  std::vector<autograd::SavedVariable> saved_;
  bool saved_are_gone_ = false;
  bool materialize_grads_ = true;
};

template <class Step, class... Arguments>
auto make_step(Arguments&&... arguments) {
  if constexpr (std::derived_from<Step, c10::intrusive_ptr_target>) {
    return c10::make_intrusive<Step>(std::forward<Arguments>(arguments)...);
  } else {
    // deleteNode frees a long graph without recursion.
    return std::shared_ptr<Step>(new Step(std::forward<Arguments>(arguments)...),
                                 [](auto* step) { deleteNode(step); });
  }
}

// The newer releases also tell which step they attached.
template <class... Arguments>
auto wrap_outputs(const Arguments&... arguments) {
  if constexpr (requires(NodePointer attached) { autograd::_wrap_outputs(arguments..., attached); }) {
    NodePointer attached;
    return autograd::_wrap_outputs(arguments..., attached);
  } else {
    return autograd::_wrap_outputs(arguments...);
  }
}

std::unordered_set<at::TensorImpl*> identities(const Tensors& tensors) {
  std::unordered_set<at::TensorImpl*> set;
  for (const at::Tensor& tensor : tensors) set.insert(tensor.unsafeGetTensorImpl());
  return set;
}

// Points the outputs to `step`, which is null where nothing is recorded.
Tensors attach(const NodePointer& step, Tensors inputs, const Contents& forward, const Tensors& outputs) {
  for (const at::Tensor& changed : forward.dirty) autograd::impl::bump_version(changed);
  // LibTorch takes the first gradient for the view's, whichever input that was.
  for (const at::Tensor& changed : forward.dirty) {
    if (!step || !changed.is_view() || (!inputs.empty() && changed.is_same(inputs.front()))) continue;
    throw BadCallback("the forward of '", step->name(), "' changes a view in place, which must be its first input");
  }
  std::erase_if(inputs, [](const at::Tensor& input) { return !input.defined(); });
  autograd::optional_variable_list raw;
  for (const at::Tensor& output : outputs) raw.push_back(output.defined() ? std::optional(output) : std::nullopt);
  const autograd::_jvp_fn_t no_jvp = [](const Tensors&, const Tensors&) -> Tensors {
    throw Unsupported("a custom function has no forward-mode derivative");
  };
  const autograd::_view_as_self_fn_t view = [](const at::Tensor& tensor) { return tensor.view_as(tensor); };
  Tensors attached;
  for (const auto& output : wrap_outputs(inputs, identities(forward.non_differentiable), identities(forward.dirty),
                                         raw, step, no_jvp, identities({}), view, /*pure_view=*/false)) {
    attached.push_back(output.value_or(at::Tensor()));
  }
  return attached;
}

const Contents& during(Phase phase, const AutogradCtx& self) {
  if (self.contents.phase == phase) return self.contents;
  if (self.contents.phase == Phase::Ended) throw InvalidArgument("self", "belongs to a callback that has returned");
  throw InvalidArgument("self", phase == Phase::Forward ? "is that of a backward, but this is for a forward"
                                                        : "is that of a forward, but this is for a backward");
}

Contents& during_forward(AutogradCtx& self) {
  during(Phase::Forward, self);
  return self.contents;
}

}  // namespace

Tensors autograd_apply(std::string_view name, const OptionalTensors& inputs, AutogradPass forward,
                       AutogradPass backward) {
  refuse_in_a_transform("A custom function");
  const Tensors arguments = with_undefined(inputs);
  const auto step = make_step<HostStep>(name, std::move(backward));
  const bool recorded = c10::GradMode::is_enabled() && autograd::any_variable_requires_grad(arguments);
  step->set_next_edges(recorded ? autograd::collect_next_edges(arguments) : autograd::edge_list(arguments.size()));

  Contents contents{Phase::Forward, step->needs_input_grad(false)};
  const Tensors results = [&] {
    const c10::NoGradGuard no_grad;
    const c10::AutoFwGradMode no_forward_grad(false);
    return run_pass(std::exchange(forward, nullptr), contents, arguments);
  }();
  Tensors outputs = attach(recorded ? NodePointer(step) : NodePointer(), arguments, contents, results);
  if (recorded) step->remember(contents, outputs);
  return outputs;
}

void autograd_ctx_save_for_backward(AutogradCtx& self, const OptionalTensors& tensors) {
  during_forward(self).saved = with_undefined(tensors);
}

Tensors autograd_ctx_saved_tensors(AutogradCtx& self) { return during(Phase::Backward, self).saved; }

bool autograd_ctx_needs_input_grad(AutogradCtx& self, int64_t index) {
  const Phase phase = self.contents.phase == Phase::Forward ? Phase::Forward : Phase::Backward;
  const std::vector<bool>& needed = during(phase, self).needs_input_grad;
  if (index < 0 || index >= std::ssize(needed)) {
    throw InvalidArgument("index", "is ", index, ", but there are ", needed.size(), " inputs");
  }
  return needed[index];
}

void autograd_ctx_mark_dirty(AutogradCtx& self, at::TensorList inputs) {
  during_forward(self).dirty = inputs.vec();
}

void autograd_ctx_mark_non_differentiable(AutogradCtx& self, at::TensorList outputs) {
  during_forward(self).non_differentiable = outputs.vec();
}

void autograd_ctx_set_materialize_grads(AutogradCtx& self, bool materialize) {
  during_forward(self).materialize_grads = materialize;
}

}  // namespace capi::runtime
