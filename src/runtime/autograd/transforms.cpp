// jvp, vjp and vmap, on the layers of LibTorch's functorch, which is what lets them nest in any order.
#include "declared/autograd/transforms.h"

#include <ATen/functorch/BatchedTensorImpl.h>
#include <ATen/functorch/DynamicLayer.h>
#include <ATen/functorch/TensorWrapper.h>
#include <ATen/ops/_make_dual.h>
#include <ATen/ops/_unpack_dual.h>
#include <ATen/ops/zeros_like.h>
#include <c10/core/InferenceMode.h>

#include "declared/autograd/autograd.h"
#include "runtime/autograd/dual_level.h"
#include "runtime/autograd/saving.h"
#include "runtime/base/capturing.h"
#include "runtime/base/optional_tensors.h"
#include "runtime/base/refusals.h"

namespace capi::runtime {
namespace {

namespace functorch = at::functorch;
using functorch::TransformType;
using Tensors = std::vector<at::Tensor>;

// One transform in progress on this thread.
class Level {
 public:
  template <class... Settings>
  explicit Level(TransformType type, const Settings&... settings) {
    refuse_in_a_capture("A function transform");
    constexpr size_t kMostNested = 60;  // vmap keeps its levels in a set of 64 bits
    if (functorch::getDynamicLayerStack().size() >= kMostNested)
      throw Unsupported(c10::str("transforms can be nested at most ", kMostNested, " deep"));
    number_ = functorch::initAndPushDynamicLayer(type, settings...);
  }
  Level(const Level&) = delete;
  Level& operator=(const Level&) = delete;
  ~Level() { functorch::popDynamicLayerAndDeleteMetadata(); }

  [[nodiscard]] at::Tensor tracked(const at::Tensor& tensor) const {
    return functorch::makeTensorWrapper(functorch::unwrapIfDead(tensor), number_);
  }

  [[nodiscard]] Tensors untracked(const Tensors& tensors) const {
    return c10::fmap(tensors, [&](const at::Tensor& tensor) {
      const auto* const wrapper = functorch::maybeGetTensorWrapper(tensor);
      return wrapper != nullptr && wrapper->level() == number_ ? wrapper->value() : tensor;
    });
  }

  [[nodiscard]] at::Tensor batched(const at::Tensor& tensor, int64_t dim) const {
    return functorch::addBatchDim(tensor, dim, number_);
  }

  // A result that is the same for all samples has no such dimension, and gets one.
  [[nodiscard]] at::Tensor unbatched(const at::Tensor& tensor, int64_t dim, int64_t samples) const {
    const auto* const wrapper = functorch::maybeGetBatchedImpl(tensor);
    if (wrapper != nullptr && wrapper->level() == number_) return wrapper->value().movedim(wrapper->bdim(), dim);
    std::vector<int64_t> sizes = tensor.sizes().vec();
    sizes.insert(sizes.begin() + dim, samples);
    return tensor.unsqueeze(dim).expand(sizes);
  }

 private:
  const SavingWith as_usual_{
      nullptr};  // a checkpoint around this could not recompute tensors of a level that has ended
  int64_t number_ = 0;
};

// Inference mode would turn the derivatives into zeros. What is around the transform still records nothing.
struct Differentiating {
  const bool had_grad_mode = c10::GradMode::is_enabled();
  const bool had_forward_mode = c10::AutogradState::get_tls_state().get_fw_grad_mode();
  std::optional<c10::InferenceMode> not_inference;

  Differentiating() {
    if (!c10::InferenceMode::is_enabled()) return;
    not_inference.emplace(false);
    c10::GradMode::set_enabled(false);
  }
};

// A tensor from inference mode cannot be saved, or be given a tangent.
at::Tensor ordinary(const at::Tensor& tensor) { return tensor.is_inference() ? tensor.clone() : tensor; }

void need_differentiable(at::TensorList primals) {
  if (primals.empty()) throw InvalidArgument("primals", "is empty");
  for (size_t i = 0; i < primals.size(); ++i) {
    if (primals[i].is_floating_point() || primals[i].is_complex()) continue;
    throw InvalidArgument("primals", "has at ", i, " a tensor of ",
                          c10::getDtypeNames(primals[i].scalar_type()).first,
                          ", which has no derivative; let the function take it from its context");
  }
}

void need_same_sizes(const char* argument, at::TensorList given, const char* of, at::TensorList models) {
  if (given.size() != models.size())
    throw InvalidArgument(argument, "has ", given.size(), " items for ", models.size(), " ", of);
  for (size_t i = 0; i < given.size(); ++i) {
    if (!given[i].defined() || given[i].sizes() == models[i].sizes()) continue;
    throw InvalidArgument(argument, "has at ", i, " the sizes ", given[i].sizes(), " for ", models[i].sizes());
  }
}

functorch::RandomnessType randomness_named(std::string_view name) {
  if (name == "error") return functorch::RandomnessType::Error;
  if (name == "same") return functorch::RandomnessType::Same;
  if (name == "different") return functorch::RandomnessType::Different;
  throw InvalidArgument("randomness", "is '", name, "', not 'error', 'same' or 'different'");
}

// The dimension of each tensor, which has `more` of them than it shows.
std::vector<int64_t> dims_of(const char* argument, std::optional<at::IntArrayRef> dims, at::TensorList tensors,
                             int64_t more) {
  if (dims && dims->size() != tensors.size())
    throw InvalidArgument(argument, "has ", dims->size(), " items for ", tensors.size(), " tensors");
  std::vector<int64_t> wrapped;
  for (size_t i = 0; i < tensors.size(); ++i) {
    const int64_t dim = dims ? (*dims)[i] : 0;
    const int64_t count = tensors[i].dim() + more;
    if (dim < -count || dim >= count)
      throw InvalidArgument(argument, "has ", dim, " at ", i, ", for a tensor of ", count, " dimensions");
    wrapped.push_back(dim < 0 ? dim + count : dim);
  }
  return wrapped;
}

}  // namespace

// NOLINTNEXTLINE(performance-unnecessary-value-param): the declaration is generated
std::tuple<Tensors, Tensors> autograd_jvp(TensorFunction function, at::TensorList primals,
                                          at::TensorList tangents) {
  need_differentiable(primals);
  need_same_sizes("tangents", tangents, "primals", primals);
  for (size_t i = 0; i < tangents.size(); ++i) {
    if (tangents[i].is_floating_point() || tangents[i].is_complex()) continue;
    throw InvalidArgument("tangents", "has at ", i, " a tensor of ",
                          c10::getDtypeNames(tangents[i].scalar_type()).first, ", not of floating-point numbers");
  }
  const Differentiating modes;
  const std::shared_ptr<void> dual_level = hold_dual_level();
  const Level level(TransformType::Jvp, std::nullopt, std::nullopt, std::nullopt, modes.had_forward_mode);
  const c10::AutoFwGradMode forward_mode(true);
  Tensors duals;
  for (size_t i = 0; i < primals.size(); ++i)
    duals.push_back(at::_make_dual(ordinary(primals[i]), ordinary(tangents[i]), kDualLevel));
  Tensors outputs;
  Tensors derivatives;
  for (const at::Tensor& dual : function(duals)) {
    const auto [output, tangent] = at::_unpack_dual(dual, kDualLevel);
    outputs.push_back(output);
    derivatives.push_back(tangent.defined() ? tangent : at::zeros_like(output));
  }
  return {level.untracked(outputs), level.untracked(derivatives)};
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): the declaration is generated
std::tuple<Tensors, Tensors> autograd_vjp(TensorFunction function, at::TensorList primals,
                                          const OptionalTensors& cotangents) {
  need_differentiable(primals);
  const Differentiating modes;
  Tensors inputs = c10::fmap(primals, ordinary);
  const Level level(TransformType::Grad, std::nullopt, std::nullopt, modes.had_grad_mode);
  const c10::AutoGradMode recording(true);
  for (at::Tensor& input : inputs) input = level.tracked(input).set_requires_grad(true);
  const Tensors outputs = function(inputs);

  Tensors weights = cotangents.empty() ? Tensors(outputs.size()) : with_undefined(cotangents);
  need_same_sizes("cotangents", weights, "outputs", outputs);
  Tensors roots;
  c10::List<std::optional<at::Tensor>> seeds;
  for (size_t i = 0; i < outputs.size(); ++i) {
    if (!outputs[i].requires_grad()) continue;
    if (!weights[i].defined() && outputs[i].numel() != 1)
      throw InvalidArgument("cotangents", "has none for output ", i, ", which has the sizes ", outputs[i].sizes());
    roots.push_back(outputs[i]);
    seeds.push_back(weights[i].defined() ? std::optional(ordinary(weights[i])) : std::nullopt);
  }
  // The graph of the gradient is for the transforms around this one, and for a backward pass after it.
  Tensors grads = roots.empty()
                      ? Tensors(inputs.size())
                      : autograd_grad(roots, inputs, seeds, true, /*create_graph=*/true, /*allow_unused=*/true);
  for (size_t i = 0; i < grads.size(); ++i) {
    if (!grads[i].defined()) grads[i] = at::zeros_like(inputs[i]);
  }
  return {level.untracked(outputs), level.untracked(grads)};
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): the declaration is generated
Tensors autograd_vmap(TensorFunction function, at::TensorList inputs, std::optional<at::IntArrayRef> in_dims,
                      std::optional<at::IntArrayRef> out_dims, std::optional<std::string_view> randomness) {
  if (inputs.empty()) throw InvalidArgument("inputs", "is empty");
  const std::vector<int64_t> from = dims_of("in_dims", in_dims, inputs, 0);
  const int64_t samples = inputs[0].size(from[0]);
  for (size_t i = 1; i < inputs.size(); ++i) {
    if (inputs[i].size(from[i]) == samples) continue;
    throw InvalidArgument("inputs", "has ", samples, " samples at 0, but ", inputs[i].size(from[i]), " at ", i);
  }
  const Level level(TransformType::Vmap, c10::SymInt(samples), randomness_named(randomness.value_or("error")));
  Tensors batches;
  for (size_t i = 0; i < inputs.size(); ++i) batches.push_back(level.batched(inputs[i], from[i]));
  Tensors outputs = function(batches);
  const std::vector<int64_t> to = dims_of("out_dims", out_dims, outputs, 1);
  for (size_t i = 0; i < outputs.size(); ++i) outputs[i] = level.unbatched(outputs[i], to[i], samples);
  return outputs;
}

}  // namespace capi::runtime
