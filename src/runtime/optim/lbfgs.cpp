#include "runtime/optim/lbfgs.h"

#include <ATen/core/functional.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/ones.h>
#include <ATen/ops/view_as_real.h>
#include <ATen/ops/zeros_like.h>
#include <c10/core/GradMode.h>
#include <c10/core/InferenceMode.h>

#include <algorithm>

#include "runtime/base/refusals.h"
#include "runtime/base/sparse_parts.h"
#include "runtime/optim/line_search.h"

namespace capi::runtime {
namespace {

// A complex number counts as its two parts.
at::Tensor real_view(const at::Tensor& tensor) { return tensor.is_complex() ? at::view_as_real(tensor) : tensor; }

at::Tensor as_one_vector(at::TensorList tensors) {
  return at::cat(
      c10::fmap(tensors, [](const at::Tensor& tensor) { return real_view(tensor.resolve_conj()).reshape(-1); }));
}

Rounded largest_of(const at::Tensor& vector) {
  return vector.numel() == 0 ? Rounded() : Rounded(vector.abs().max());
}

class Descent {
 public:
  Descent(at::TensorList params, const Options& options, LbfgsState& state, const LossClosure& closure)
      : params_(params), options_(options), state_(state), closure_(closure) {}

  at::Tensor run() {
    at::Tensor first_loss = evaluate();
    const auto most_iterations = static_cast<int64_t>(options_.at("max_iter"));
    for (int64_t done = 1; done <= most_iterations && !(largest_of(grad_) <= options_.at("tolerance_grad"));
         ++done) {
      if (!iterate(/*is_last=*/done == most_iterations)) break;
    }
    return first_loss;
  }

  [[nodiscard]] std::vector<at::Tensor> position() const {
    return c10::fmap(params_, [](const at::Tensor& param) { return param.clone(); });
  }

  void go_to(at::TensorList position) const {
    for (size_t i = 0; i < params_.size(); ++i) params_[i].copy_(position[i]);
  }

 private:
  at::Tensor evaluate() {
    at::Tensor loss;
    {
      const c10::AutoGradMode with_grad(true);
      loss = closure_();
    }
    if (loss.numel() != 1)
      throw BadCallback("a closure gave a loss of the sizes ", loss.sizes(), ", not one number");
    loss_ = loss.item<double>();
    grad_ = as_one_vector(c10::fmap(params_, [](const at::Tensor& param) {
      const at::Tensor& grad = param.grad();
      if (!grad.defined()) return at::zeros_like(param);
      if (const std::string fault = sparse_fault(grad); !fault.empty())
        throw InvalidArgument("self", "has a gradient that ", fault);
      return grad.to_dense();
    }));
    ++evaluations_;
    ++state_.evaluations;
    return loss;
  }

  void move(Rounded step) const {
    int64_t start = 0;
    for (const at::Tensor& param : params_) {
      const at::Tensor real = real_view(param);
      real.add_(state_.direction.narrow(0, start, real.numel()).view_as(real), step.value());
      start += real.numel();
    }
  }

  // Only a step along which the loss curves upwards keeps the estimate of the Hessian positive definite.
  void remember_last_step() {
    const at::Tensor change = grad_.sub(state_.last_grad);
    const at::Tensor step = state_.direction.mul(state_.step);
    const at::Tensor curvature = change.dot(step);
    if (!(Rounded(curvature) > 1e-10)) return;
    state_.history.push_back({change, step, curvature.reciprocal()});
    while (static_cast<double>(state_.history.size()) > options_.at("history_size")) state_.history.pop_front();
    state_.scale = curvature.div(change.dot(change));
  }

  // The two-loop recursion, which multiplies the negative gradient by the estimate of the inverse Hessian.
  [[nodiscard]] at::Tensor next_direction() const {
    const at::Tensor direction = grad_.neg();
    std::vector<at::Tensor> shares;
    for (size_t i = state_.history.size(); i-- > 0;) {
      const LbfgsState::Correction& past = state_.history[i];
      shares.push_back(past.step.dot(direction).mul(past.weight));
      direction.sub_(past.grad_change, shares.back().item());
    }
    direction.mul_(state_.scale);
    for (const LbfgsState::Correction& past : state_.history) {
      direction.add_(past.step, shares.back().sub(past.grad_change.dot(direction).mul(past.weight)).item());
      shares.pop_back();
    }
    return direction;
  }

  Rounded search(const Probe& start, Rounded first_step) {
    const std::vector<at::Tensor> origin = position();
    const auto probe = [&](Rounded step) {
      move(step);
      evaluate();
      go_to(origin);
      return Probe{step, loss_, grad_, Rounded(grad_.dot(state_.direction))};
    };
    const Probe found = strong_wolfe(probe, start, first_step, largest_of(state_.direction),
                                     static_cast<int64_t>(options_.at("max_eval")) - evaluations_);
    loss_ = found.loss.value();
    grad_ = found.grad;
    return found.step;
  }

  // Says whether to go on.
  bool iterate(bool is_last) {
    Rounded step = options_.at("lr");
    if (++state_.iterations == 1) {
      state_.scale = at::ones({}, grad_.options());
      step = std::min(Rounded(1), 1 / Rounded(grad_.abs().sum())) * step;
    } else {
      remember_last_step();
    }
    state_.direction = next_direction();
    state_.last_grad = grad_;
    state_.last_loss = loss_;
    state_.step = step.value();

    const double tolerance = options_.at("tolerance_change");
    const Rounded slope(grad_.dot(state_.direction));
    if (slope > -tolerance) return false;
    const bool searches = options_.at("strong_wolfe") != 0;
    if (searches) step = search({0, loss_, grad_, slope}, step);
    state_.step = step.value();
    move(step);
    if (!searches && !is_last) evaluate();
    return static_cast<double>(evaluations_) < options_.at("max_eval") &&
           !(largest_of(state_.direction.mul(state_.step)) <= tolerance) &&
           !(std::abs(loss_ - state_.last_loss) < tolerance);
  }

  at::TensorList params_;
  const Options& options_;
  LbfgsState& state_;
  const LossClosure& closure_;
  int64_t evaluations_ = 0;  // in this step
  double loss_ = 0;
  at::Tensor grad_;
};

// PyTorch keeps this state with the first parameter.
std::string in_state(const char* name) { return std::string("state.0.") + name; }
std::string in_state(const char* list, size_t place) { return in_state(list) + "." + std::to_string(place); }

}  // namespace

at::Tensor lbfgs_step(at::TensorList params, const Options& options, LbfgsState& state,
                      const LossClosure& closure) {
  const c10::InferenceMode not_inference(false);
  const c10::NoGradGuard no_grad;
  LbfgsState next = state;
  Descent descent(params, options, next, closure);
  const std::vector<at::Tensor> origin = descent.position();
  try {
    at::Tensor loss = descent.run();
    state = std::move(next);
    return loss;
  } catch (...) {
    descent.go_to(origin);
    throw;
  }
}

void write_lbfgs_state(const LbfgsState& state, StateWriter& writer) {
  writer.add_int(in_state("func_evals"), state.evaluations);
  writer.add_int(in_state("n_iter"), state.iterations);
  if (state.iterations == 0) return;
  writer.add_tensor(in_state("d"), state.direction);
  writer.add_double(in_state("t"), state.step);
  writer.add_tensor(in_state("H_diag"), state.scale);
  writer.add_tensor(in_state("prev_flat_grad"), state.last_grad);
  writer.add_double(in_state("prev_loss"), state.last_loss);
  for (size_t i = 0; i < state.history.size(); ++i) {
    writer.add_tensor(in_state("old_dirs", i), state.history[i].grad_change);
    writer.add_tensor(in_state("old_stps", i), state.history[i].step);
    writer.add_tensor(in_state("ro", i), state.history[i].weight);
  }
}

LbfgsState read_lbfgs_state(at::TensorList params, StateReader& reader) {
  LbfgsState state;
  state.evaluations = reader.take_int(in_state("func_evals"));
  state.iterations = reader.take_int(in_state("n_iter"));
  if (std::min(state.evaluations, state.iterations) < 0 ||
      std::max(state.evaluations, state.iterations) > INT64_MAX / 2) {
    throw InvalidArgument("tensors", "has a func_evals or an n_iter that is no count");
  }
  if (state.iterations == 0) return state;
  const c10::NoGradGuard no_grad;
  const at::Tensor model = as_one_vector(params);
  const auto take = [&](const std::string& name, at::IntArrayRef sizes) {
    return reader.take_tensor(name, sizes).to(model, /*non_blocking=*/false, /*copy=*/true);
  };
  state.direction = take(in_state("d"), model.sizes());
  state.step = reader.take_double(in_state("t"));
  state.scale = take(in_state("H_diag"), {});
  state.last_grad = take(in_state("prev_flat_grad"), model.sizes());
  state.last_loss = reader.take_double(in_state("prev_loss"));
  for (size_t i = 0; reader.has(in_state("ro", i)); ++i) {
    state.history.push_back({take(in_state("old_dirs", i), model.sizes()),
                             take(in_state("old_stps", i), model.sizes()), take(in_state("ro", i), {})});
  }
  return state;
}

}  // namespace capi::runtime
