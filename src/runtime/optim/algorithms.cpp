#include "runtime/optim/algorithms.h"

#include <ATen/ops/_foreach_add.h>
#include <ATen/ops/_foreach_addcdiv.h>
#include <ATen/ops/_foreach_addcmul.h>
#include <ATen/ops/_foreach_copy.h>
#include <ATen/ops/_foreach_lerp.h>
#include <ATen/ops/_foreach_mul.h>
#include <ATen/ops/_foreach_neg.h>
#include <ATen/ops/_foreach_sqrt.h>
#include <ATen/ops/_fused_adagrad.h>
#include <ATen/ops/_fused_adam.h>
#include <ATen/ops/_fused_adamw.h>
#include <ATen/ops/_sparse_coo_tensor_unsafe.h>

namespace capi::runtime {
namespace {

using Tensors = std::vector<at::Tensor>;

bool is_on(const Options& options, std::string_view name) { return options.at(name) != 0; }

// The gradients to go down along. The parameters' own are never written to.
Tensors descent(const Options& options, const Batch& batch) {
  Tensors grads = is_on(options, "maximize") ? at::_foreach_neg(batch.grads) : batch.grads;
  return is_on(options, "weight_decay") ? at::_foreach_add(grads, batch.params, options.at("weight_decay")) : grads;
}

// Not _fused_sgd_: on the CPU, LibTorch 2.11's leaves most of a float16 or bfloat16 parameter unchanged.
void update_sgd(const Options& options, const Batch& batch) {
  Tensors grads = descent(options, batch);
  if (const double momentum = options.at("momentum"); momentum != 0) {
    const Tensors& velocity = batch.state[0];
    if (batch.state_is_new) {
      at::_foreach_copy_(velocity, grads);
    } else {
      at::_foreach_mul_(velocity, momentum);
      at::_foreach_add_(velocity, grads, 1 - options.at("dampening"));
    }
    grads = is_on(options, "nesterov") ? at::_foreach_add(grads, velocity, momentum) : velocity;
  }
  at::_foreach_add_(batch.params, grads, -options.at("lr"));
}

// Momentum and weight decay touch every element anyway.
void update_sparse_sgd(const Options& options, const Batch& one) {
  Batch batch = one;
  if (is_on(options, "momentum") || is_on(options, "weight_decay")) batch.grads[0] = one.grads[0].to_dense();
  update_sgd(options, batch);
}

template <bool Decoupled>
void update_adam(const Options& options, const Batch& batch) {
  const auto& [steps, means, squares, most_squares] = batch.state;
  at::_foreach_add_(steps, 1);
  constexpr auto kernel = Decoupled ? at::_ops::_fused_adamw_::call : at::_ops::_fused_adam_::call;
  kernel(batch.params, batch.grads, means, squares, most_squares, steps, options.at("lr"), options.at("beta1"),
         options.at("beta2"), options.at("weight_decay"), options.at("eps"), is_on(options, "amsgrad"),
         is_on(options, "maximize"), std::nullopt, std::nullopt);
}

// LibTorch has no fused kernel for it.
void update_rmsprop(const Options& options, const Batch& batch) {
  const auto& [steps, squares, velocity, means] = batch.state;
  const double alpha = options.at("alpha");
  const Tensors grads = descent(options, batch);
  at::_foreach_add_(steps, 1);
  at::_foreach_mul_(squares, alpha);
  at::_foreach_addcmul_(squares, grads, grads, 1 - alpha);
  if (!means.empty()) at::_foreach_lerp_(means, grads, 1 - alpha);
  const Tensors spread =
      at::_foreach_sqrt(means.empty() ? squares : at::_foreach_addcmul(squares, means, means, -1));
  at::_foreach_add_(spread, options.at("eps"));
  if (velocity.empty()) return at::_foreach_addcdiv_(batch.params, grads, spread, -options.at("lr"));
  at::_foreach_mul_(velocity, options.at("momentum"));
  at::_foreach_addcdiv_(velocity, grads, spread);
  at::_foreach_add_(batch.params, velocity, -options.at("lr"));
}

void update_adagrad(const Options& options, const Batch& batch) {
  const Tensors& steps = batch.state[0];
  at::_foreach_add_(steps, 1);
  at::_fused_adagrad_(batch.params, batch.grads, batch.state[1], steps, options.at("lr"), options.at("lr_decay"),
                      options.at("weight_decay"), options.at("eps"), is_on(options, "maximize"));
}

// The work follows the rows that have a gradient, not the size of the parameter.
void update_sparse_adagrad(const Options& options, const Batch& one) {
  if (is_on(options, "weight_decay")) {
    Batch dense = one;
    dense.grads[0] = one.params[0].clone().copy_(one.grads[0].to_dense());  // in the parameter's strides
    return update_adagrad(options, dense);
  }
  const at::Tensor grad = one.grads[0].coalesce();
  const auto at_its_places = [&](const at::Tensor& values) {
    return at::_sparse_coo_tensor_unsafe(grad._indices(), values, grad.sizes(), grad.options());
  };
  const at::Tensor& sum = one.state[1][0];
  const double earlier_steps = one.state[0][0].add_(1).item<double>() - 1;
  const double rate = options.at("lr") / (1 + (earlier_steps * options.at("lr_decay")));
  sum.add_(at_its_places(grad._values().square()));
  const at::Tensor spread = sum.sparse_mask(grad)._values().sqrt().add_(options.at("eps"));
  one.params[0].add_(at_its_places(grad._values().div(spread)), is_on(options, "maximize") ? rate : -rate);
}

constexpr StateSlot kSgdSlots[] = {{"momentum_buffer", "momentum"}};
constexpr StateSlot kAdamSlots[] = {{"step"}, {"exp_avg"}, {"exp_avg_sq"}, {"max_exp_avg_sq", "amsgrad"}};
constexpr StateSlot kRmsPropSlots[] = {
    {"step"}, {"square_avg"}, {"momentum_buffer", "momentum"}, {"grad_avg", "centered"}};
constexpr StateSlot kAdagradSlots[] = {{"step"}, {"sum", {}, "initial_accumulator_value"}};

}  // namespace

constexpr Algorithm kSgd{"sgd", kSgdSlots, update_sgd, update_sparse_sgd};
constexpr Algorithm kAdam{"adam", kAdamSlots, update_adam<false>, nullptr};
constexpr Algorithm kAdamW{"adamw", kAdamSlots, update_adam<true>, nullptr};
constexpr Algorithm kRmsProp{"rmsprop", kRmsPropSlots, update_rmsprop, nullptr};
constexpr Algorithm kAdagrad{"adagrad", kAdagradSlots, update_adagrad, update_sparse_adagrad};
constexpr Algorithm kLbfgs{"lbfgs", {}, nullptr, nullptr};

}  // namespace capi::runtime
