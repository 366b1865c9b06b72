// Making an optimizer, and its groups and options. optimizer_step.cpp has the step.
#include "declared/optim/optimizer.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <unordered_set>

#include "runtime/base/graph_keeper.h"
#include "runtime/base/refusals.h"
#include "runtime/optim/optimizer.h"

namespace capi::runtime {
namespace {

// What is wrong with an option's value; nullptr if nothing is.
const char* fault_of(const Options& options, std::string_view name) {
  const double value = options.at(name);
  if (!std::isfinite(value)) return "must be finite";
  if (name == "dampening") return nullptr;
  if (value < 0) return "cannot be negative";
  if (name.starts_with("beta") && value >= 1) return "must be less than 1";
  const bool is_flag =
      name == "maximize" || name == "nesterov" || name == "amsgrad" || name == "centered" || name == "strong_wolfe";
  if (is_flag && value != 0 && value != 1) return "must be 0 or 1";
  const bool is_count = name == "max_iter" || name == "max_eval" || name == "history_size";
  if (is_count && (value < 1 || value > 0x1p53 || value != std::floor(value)))
    return "must be a whole number from 1 to 2^53";
  if (name == "nesterov" && value != 0 && (options.at("momentum") == 0 || options.at("dampening") != 0)) {
    return "needs a momentum and no dampening";
  }
  return nullptr;
}

double flag(bool value) { return value ? 1 : 0; }

Ref<Optimizer> make_optimizer(const Algorithm& algorithm, at::TensorList params, Options options) {
  if (&algorithm != &kLbfgs) options["maximize"] = 0;
  check_options(options, nullptr);
  auto optimizer = c10::make_intrusive<Optimizer>(algorithm, std::move(options));
  optimizer_add_group(*optimizer, params);
  return optimizer;
}

Options adam_options(double lr, double beta1, double beta2, double eps, double weight_decay, bool amsgrad) {
  return {{"lr", lr},
          {"beta1", beta1},
          {"beta2", beta2},
          {"eps", eps},
          {"weight_decay", weight_decay},
          {"amsgrad", flag(amsgrad)}};
}

std::span<Optimizer::Group> groups_named(Optimizer& self, std::optional<int64_t> group) {
  if (!group) return self.groups;
  if (*group < 0 || *group >= std::ssize(self.groups)) {
    throw InvalidArgument("group", "is ", *group, ", but the groups are 0 to ", self.groups.size() - 1);
  }
  return std::span(self.groups).subspan(*group, 1);
}

void check_name(const Optimizer& self, std::string_view name) {
  if (self.defaults.contains(name)) return;
  std::vector<std::string_view> names;
  for (const auto& option : self.defaults) names.push_back(option.first);
  throw InvalidArgument("name", "is '", name, "', but the options of ", self.algorithm->name, " are ",
                        c10::Join(", ", names));
}

// Changes no group unless all can take the value.
void set_option(Optimizer& self, std::optional<int64_t> group, std::string_view name, double value,
                const char* argument) {
  std::vector<Options*> targets;
  for (Optimizer::Group& named : groups_named(self, group)) targets.push_back(&named.options);
  if (!group) targets.push_back(&self.defaults);
  for (const Options* target : targets) {
    Options options = *target;
    options.at(name) = value;
    check_options(options, argument);
  }
  for (Options* target : targets) target->at(name) = value;
}

}  // namespace

// The names are all string literals, so each ends in a NUL and outlives the error.
void check_options(const Options& options, const char* argument) {
  for (const auto& [name, value] : options) {
    const char* const fault = fault_of(options, name);
    if (fault == nullptr) continue;
    // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage)
    if (argument == nullptr) throw InvalidArgument(name.data(), "is ", value, ", but ", fault);
    throw InvalidArgument(argument, "would leave ", name, " at ", value, ", which ", fault);
  }
}

Ref<Optimizer> optimizer_new_sgd(at::TensorList params, double lr, double momentum, double dampening,
                                 double weight_decay, bool nesterov) {
  return make_optimizer(kSgd, params,
                        {{"lr", lr},
                         {"momentum", momentum},
                         {"dampening", dampening},
                         {"weight_decay", weight_decay},
                         {"nesterov", flag(nesterov)}});
}

Ref<Optimizer> optimizer_new_adam(at::TensorList params, double lr, double beta1, double beta2, double eps,
                                  double weight_decay, bool amsgrad) {
  return make_optimizer(kAdam, params, adam_options(lr, beta1, beta2, eps, weight_decay, amsgrad));
}

Ref<Optimizer> optimizer_new_adamw(at::TensorList params, double lr, double beta1, double beta2, double eps,
                                   double weight_decay, bool amsgrad) {
  return make_optimizer(kAdamW, params, adam_options(lr, beta1, beta2, eps, weight_decay, amsgrad));
}

Ref<Optimizer> optimizer_new_rmsprop(at::TensorList params, double lr, double alpha, double eps,
                                     double weight_decay, double momentum, bool centered) {
  return make_optimizer(kRmsProp, params,
                        {{"lr", lr},
                         {"alpha", alpha},
                         {"eps", eps},
                         {"weight_decay", weight_decay},
                         {"momentum", momentum},
                         {"centered", flag(centered)}});
}

Ref<Optimizer> optimizer_new_adagrad(at::TensorList params, double lr, double lr_decay, double weight_decay,
                                     double initial_accumulator_value, double eps) {
  return make_optimizer(kAdagrad, params,
                        {{"lr", lr},
                         {"lr_decay", lr_decay},
                         {"weight_decay", weight_decay},
                         {"initial_accumulator_value", initial_accumulator_value},
                         {"eps", eps}});
}

Ref<Optimizer> optimizer_new_lbfgs(at::TensorList params, double lr, int64_t max_iter,
                                   std::optional<int64_t> max_eval, double tolerance_grad, double tolerance_change,
                                   int64_t history_size, bool strong_wolfe) {
  const auto iterations = static_cast<double>(max_iter);
  return make_optimizer(kLbfgs, params,
                        {{"lr", lr},
                         {"max_iter", iterations},
                         {"max_eval", max_eval ? static_cast<double>(*max_eval)
                                               : std::clamp(std::floor(iterations * 1.25), 1.0, 0x1p53)},
                         {"tolerance_grad", tolerance_grad},
                         {"tolerance_change", tolerance_change},
                         {"history_size", static_cast<double>(history_size)},
                         {"strong_wolfe", flag(strong_wolfe)}});
}

int64_t optimizer_add_group(Optimizer& self, at::TensorList params) {
  if (self.algorithm == &kLbfgs && !self.groups.empty())
    throw InvalidArgument("self", "is L-BFGS, which has only one group");
  if (params.empty()) throw InvalidArgument("params", "is empty");
  std::unordered_set<const c10::TensorImpl*> added;
  Optimizer::Group group{self.defaults, {}};
  for (const at::Tensor& param : params) {
    const auto refuse = [&](const char* what) {
      return InvalidArgument("params", "has at ", group.params.size(), " a tensor that ", what);
    };
    if (!param.is_floating_point() && !param.is_complex()) throw refuse("is neither floating-point nor complex");
    if (param.layout() != at::kStrided || param.is_nested()) throw refuse("is not strided");
    if (!param.is_leaf() && !param.retains_grad()) throw refuse("is no leaf, and so gets no gradient");
    const c10::TensorImpl* const identity = param.unsafeGetTensorImpl();
    if (self.members.contains(identity) || !added.insert(identity).second)
      throw refuse("the optimizer already has");
    group.params.push_back({param, {}});
  }
  // With this room, the merge needs no memory and so cannot fail.
  const size_t needed = self.members.size() + added.size();
  if (self.members.bucket_count() <= needed) self.members.reserve(2 * needed);
  self.groups.push_back(std::move(group));
  self.members.merge(added);
  return std::ssize(self.groups) - 1;
}

int64_t optimizer_group_count(Optimizer& self) { return std::ssize(self.groups); }

std::vector<at::Tensor> optimizer_params(Optimizer& self, std::optional<int64_t> group) {
  std::vector<at::Tensor> params;
  for (const Optimizer::Group& named : groups_named(self, group)) {
    for (const Optimizer::Param& param : named.params) params.push_back(param.value);
  }
  return params;
}

void optimizer_set_lr(Optimizer& self, std::optional<int64_t> group, double lr) {
  set_option(self, group, "lr", lr, nullptr);
}

double optimizer_lr(Optimizer& self, int64_t group) { return optimizer_option(self, group, "lr"); }

void optimizer_set_option(Optimizer& self, std::optional<int64_t> group, std::string_view name, double value) {
  check_name(self, name);
  set_option(self, group, name, value, "value");
}

double optimizer_option(Optimizer& self, int64_t group, std::string_view name) {
  check_name(self, name);
  return groups_named(self, group).front().options.at(name);
}

void optimizer_zero_grad(Optimizer& self, bool set_to_none) {
  for (const at::Tensor& param : optimizer_params(self, std::nullopt)) {
    GraphKeeper graph_of_grad;
    graph_of_grad.keep(*param.unsafeGetTensorImpl());
    at::Tensor& grad = param.mutable_grad();
    if (set_to_none || !grad.defined()) {
      grad.reset();
      continue;
    }
    // After create_graph the gradient has a graph of its own, which must not grow from step to step.
    if (grad.requires_grad()) grad = grad.detach();
    grad.zero_();
  }
}

}  // namespace capi::runtime
