// Brings any parameters into the form that the algorithms take. All that can be refused is refused before the first
// parameter changes.
#include <ATen/MemoryOverlap.h>
#include <ATen/ops/empty_like.h>
#include <ATen/ops/view_as_real.h>
#include <ATen/ops/zeros.h>
#include <c10/core/GradMode.h>
#include <c10/core/InferenceMode.h>

#include <algorithm>

#include "declared/optim/optimizer.h"
#include "runtime/base/bounds.h"
#include "runtime/base/refusals.h"
#include "runtime/base/sparse_parts.h"
#include "runtime/optim/optimizer.h"

namespace capi::runtime {
namespace {

// One parameter's part in a step.
struct Member {
  Optimizer::Param* param;
  at::Tensor dense;  // the parameter, or a copy where it has gaps
  at::Tensor grad;
  ParamState state;
  bool state_is_new = false;
};

struct Launch {
  const Options* options;
  std::vector<Member> members;

  [[nodiscard]] bool takes(const Member& member) const {
    const Member& first = members.front();
    return first.dense.device() == member.dense.device() && first.dense.dtype() == member.dense.dtype() &&
           first.state_is_new == member.state_is_new;
  }
};

bool holds_its_values(const at::Tensor& tensor) {
  return !tensor.is_conj() && !tensor.is_neg() && !tensor._is_zerotensor();
}

at::Tensor laid_out_like(const at::Tensor& model, const at::Tensor& tensor) {
  const bool fits = tensor.strides() == model.strides() && tensor.dtype() == model.dtype() &&
                    tensor.device() == model.device() && holds_its_values(tensor);
  return fits ? tensor : at::empty_like(model).copy_(tensor);
}

bool is_in_use(const StateSlot& slot, const Options& options) {
  return slot.only_with.empty() || options.at(slot.only_with) != 0;
}

// A complex number is optimized as its two parts.
at::Tensor as_real(const at::Tensor& tensor) { return tensor.is_complex() ? at::view_as_real(tensor) : tensor; }

at::Tensor first_state(const StateSlot& slot, const Options& options, const at::Tensor& param) {
  if (slot.counts_steps()) return at::zeros({}, at::TensorOptions(at::kFloat).device(param.device()));
  at::Tensor state = at::empty_like(param);
  as_real(state).fill_(slot.starts_at.empty() ? 0 : options.at(slot.starts_at));
  return state;
}

bool has_kernels(at::ScalarType dtype) {
  constexpr std::array kDtypes = {at::kFloat,    at::kDouble,       at::kHalf,
                                  at::kBFloat16, at::kComplexFloat, at::kComplexDouble};
  return std::ranges::count(kDtypes, dtype) > 0;
}

void check_param(const Algorithm& algorithm, const Optimizer::Param& param, size_t index) {
  const at::Tensor& value = param.value;
  const at::Tensor& grad = value.grad();
  const auto refuse = [&](const auto&... pieces) {
    return InvalidArgument("self", "cannot update parameter ", index, ": ", pieces...);
  };
  if (value.layout() != at::kStrided || (grad.layout() != at::kStrided && !grad.is_sparse())) {
    throw refuse("it or its gradient has a layout that no optimizer takes");
  }
  if (!has_kernels(value.scalar_type()))
    throw refuse("no optimizer takes ", c10::getDtypeNames(value.scalar_type()).first);
  if (value.is_inference()) throw refuse("it was made in inference mode");
  if (at::has_internal_overlap(value) == at::MemOverlap::Yes)
    throw refuse("it is expanded, so its elements share memory");
  if (grad.is_sparse() && algorithm.update_sparse == nullptr) {
    throw refuse("its gradient is sparse, which ", algorithm.name, " does not take; sgd and adagrad do");
  }
  if (overruns_storage(value) || (!grad.is_sparse() && !grad._is_zerotensor() && overruns_storage(grad))) {
    throw refuse("it or its gradient reaches beyond its storage");
  }
  if (grad.sizes() != value.sizes())
    throw refuse("it has the sizes ", value.sizes(), ", its gradient ", grad.sizes());
  if (const std::string fault = sparse_fault(grad); !fault.empty()) throw refuse("its gradient ", fault);
  for (size_t i = 0; i < algorithm.slots.size(); ++i) {
    const at::Tensor& kept = param.state.at(i);
    if (!kept.defined() || algorithm.slots[i].counts_steps() || kept.sizes() == value.sizes()) continue;
    throw refuse("its sizes have changed from ", kept.sizes(), " to ", value.sizes());
  }
}

Member prepare(const Algorithm& algorithm, const Options& options, Optimizer::Param& param) {
  const at::Tensor& value = param.value;
  Member member{&param, value, value.grad(), param.state};
  if (!value.is_non_overlapping_and_dense() || !holds_its_values(value)) member.dense = value.clone();
  if (member.grad.is_sparse() && value.is_complex()) member.grad = member.grad.to_dense();
  if (!member.grad.is_sparse()) member.grad = laid_out_like(member.dense, member.grad);
  for (size_t i = 0; i < algorithm.slots.size(); ++i) {
    const StateSlot& slot = algorithm.slots[i];
    at::Tensor& state = member.state.at(i);
    if (!is_in_use(slot, options)) continue;
    if (!state.defined()) {
      state = first_state(slot, options, member.dense);
      member.state_is_new = true;
    } else if (!slot.counts_steps()) {
      state = laid_out_like(member.dense, state);
    } else if (state.device() != value.device()) {
      state = state.to(value.device());
    }
  }
  return member;
}

std::vector<Launch> plan(Optimizer& self) {
  std::vector<Launch> launches;
  size_t index = 0;
  for (Optimizer::Group& group : self.groups) {
    std::vector<size_t> shared;  // this group's launches of dense gradients; a sparse one is launched alone
    for (Optimizer::Param& param : group.params) {
      const size_t place = index++;
      if (!param.value.grad().defined()) continue;
      check_param(*self.algorithm, param, place);
      Member member = prepare(*self.algorithm, group.options, param);
      const bool is_dense = !member.grad.is_sparse();
      const auto found = std::ranges::find_if(shared, [&](size_t other) { return launches[other].takes(member); });
      const size_t launch = is_dense && found != shared.end() ? *found : launches.size();
      if (launch == launches.size()) {
        if (is_dense) shared.push_back(launch);
        launches.push_back({&group.options, {}});
      }
      launches[launch].members.push_back(std::move(member));
    }
  }
  return launches;
}

void run(const Algorithm& algorithm, Launch& launch) {
  Batch batch;
  batch.state_is_new = launch.members.front().state_is_new;
  for (const Member& member : launch.members) {
    batch.params.push_back(as_real(member.dense));
    batch.grads.push_back(as_real(member.grad));
    for (size_t i = 0; i < algorithm.slots.size(); ++i) {
      if (is_in_use(algorithm.slots[i], *launch.options)) batch.state.at(i).push_back(as_real(member.state.at(i)));
    }
  }
  (batch.grads.front().is_sparse() ? algorithm.update_sparse : algorithm.update)(*launch.options, batch);
  for (Member& member : launch.members) {
    const at::Tensor& value = member.param->value;
    member.param->state = std::move(member.state);
    if (!member.dense.is_same(value)) value.copy_(member.dense);
    // The fused kernels do not, and a graph that saved the old values would then use the new ones unawares.
    value.unsafeGetTensorImpl()->bump_version();
  }
}

}  // namespace

// NOLINTNEXTLINE(performance-unnecessary-value-param): the declaration is generated
at::Tensor optimizer_step_closure(Optimizer& self, LossClosure closure) {
  // The closure may change the optimizer, so L-BFGS gets copies.
  if (self.algorithm == &kLbfgs)
    return lbfgs_step(optimizer_params(self, 0), Options(self.groups[0].options), self.lbfgs, closure);
  const c10::AutoGradMode with_grad(true);
  at::Tensor loss = closure();
  optimizer_step(self);
  return loss;
}

void optimizer_step(Optimizer& self) {
  if (self.algorithm == &kLbfgs) throw InvalidArgument("self", "is L-BFGS, which needs optimizer_step_closure");
  const c10::InferenceMode not_inference(false);  // the state must stay of use outside that mode
  const c10::NoGradGuard no_grad;
  for (Launch& launch : plan(self)) run(*self.algorithm, launch);
}

}  // namespace capi::runtime
