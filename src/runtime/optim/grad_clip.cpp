#include "declared/optim/grad_clip.h"

#include <ATen/ops/_foreach_clamp_max.h>
#include <ATen/ops/_foreach_clamp_min.h>
#include <ATen/ops/_foreach_mul.h>
#include <ATen/ops/_foreach_norm.h>
#include <ATen/ops/linalg_vector_norm.h>
#include <ATen/ops/stack.h>
#include <ATen/ops/zeros.h>
#include <c10/core/GradMode.h>

#include <cmath>

#include "runtime/base/refusals.h"
#include "runtime/optim/gradients.h"

namespace capi::runtime {
namespace {

void check_limit(const char* name, double limit) {
  if (std::isnan(limit) || limit < 0) throw InvalidArgument(name, "is ", limit, ", not 0 or more");
}

std::vector<std::vector<at::Tensor>> dense_gradients(at::TensorList params) {
  const std::vector<at::Tensor> grads = gradients_of(params);
  if (std::ranges::any_of(grads, [](const at::Tensor& grad) { return grad.layout() != at::kStrided; })) {
    throw InvalidArgument("params", "has a tensor whose gradient is sparse, which cannot be clipped");
  }
  return by_device_and_dtype(grads);
}

}  // namespace

at::Tensor grad_clip_norm(at::TensorList params, double max_norm, double norm_type, bool error_if_nonfinite) {
  check_limit("max_norm", max_norm);
  if (std::isnan(norm_type)) throw InvalidArgument("norm_type", "is NaN");
  const c10::NoGradGuard no_grad;
  const auto lists = dense_gradients(params);
  if (lists.empty()) return at::zeros({});

  const at::Device device = lists.front().front().device();
  std::vector<at::Tensor> norms;
  for (const auto& grads : lists) {
    for (const at::Tensor& norm : at::_foreach_norm(grads, norm_type)) norms.push_back(norm.to(device));
  }
  at::Tensor total = at::linalg_vector_norm(at::stack(norms), norm_type);
  TORCH_CHECK(!error_if_nonfinite || total.isfinite().item<bool>(), "The norm of order ", norm_type,
              " of the gradients is not finite, so they cannot be clipped");

  // Multiplying even by 1 spares a GPU the wait for an answer. The small term is PyTorch's, and keeps 0 out of it.
  const at::Tensor factor = total.add(1e-6).reciprocal_().mul_(max_norm).clamp_max_(1.0);
  for (const auto& grads : lists) at::_foreach_mul_(grads, factor.to(grads.front().device()));
  return total;
}

void grad_clip_value(at::TensorList params, double clip_value) {
  check_limit("clip_value", clip_value);
  const c10::NoGradGuard no_grad;
  const auto lists = dense_gradients(params);
  if (std::ranges::any_of(lists, [](const auto& grads) { return grads.front().is_complex(); })) {
    throw InvalidArgument("params", "has a complex tensor, whose gradient cannot be clamped");
  }
  for (const auto& grads : lists) {
    at::_foreach_clamp_min_(grads, -clip_value);
    at::_foreach_clamp_max_(grads, clip_value);
  }
}

}  // namespace capi::runtime
