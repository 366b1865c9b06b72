#include "declared/optim/grad_scaler.h"

#include <ATen/ops/_amp_foreach_non_finite_check_and_unscale.h>
#include <ATen/ops/scalar_tensor.h>
#include <ATen/ops/view_as_real.h>
#include <c10/core/GradMode.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "declared/optim/optimizer.h"
#include "runtime/base/refusals.h"
#include "runtime/optim/grad_scaler.h"
#include "runtime/optim/gradients.h"
#include "runtime/optim/saved_state.h"

namespace capi::runtime {
namespace {

using Settings = GradScaler::Settings;

bool fits_a_float(double value) { return std::abs(value) <= std::numeric_limits<float>::max(); }

// 0 is allowed, because a long run of overflows ends there, and that state must still load.
float checked_scale(const char* argument, double scale) {
  if (scale >= 0 && fits_a_float(scale)) return static_cast<float>(scale);
  throw InvalidArgument(argument, "has the scale ", scale, ", which is negative or no finite float32");
}

// Each error names `argument`, or with nullptr the setting as if it were one.
Settings checked_settings(const Settings& settings, const char* argument) {
  const auto require = [&](bool holds, const char* name, double value, const char* rule) {
    if (holds) return;
    if (argument == nullptr) throw InvalidArgument(name, "is ", value, ", but must be ", rule);
    throw InvalidArgument(argument, "has the ", name, " ", value, ", which must be ", rule);
  };
  const auto& [scale, growth, backoff, interval, good] = settings;
  require(growth > 1 && std::isfinite(growth), "growth_factor", growth, "more than 1");
  require(backoff > 0 && backoff < 1, "backoff_factor", backoff, "between 0 and 1");
  require(interval > 0, "growth_interval", static_cast<double>(interval), "at least 1");
  require(good >= 0 && good < interval, "_growth_tracker", static_cast<double>(good),
          "from 0 to below the interval");
  return settings;
}

GradScaler::Seen* find_seen(GradScaler& self, const Optimizer& optimizer) {
  const auto seen = self.seen.find(&optimizer);
  return seen != self.seen.end() ? &seen->second : nullptr;
}

// The numbers that the gradients are made of, as views.
std::vector<at::Tensor> gradient_values(Optimizer& optimizer) {
  std::vector<at::Tensor> values;
  for (const at::Tensor& grad : gradients_of(optimizer_params(optimizer, std::nullopt))) {
    if (grad.scalar_type() == at::kHalf) {
      throw InvalidArgument("optimizer",
                            "has a float16 parameter, whose gradient would underflow again; keep the parameters in "
                            "float32, and use autocast");
    }
    const at::Tensor dense = grad.is_sparse() ? grad._values() : grad;
    values.push_back(dense.is_complex() ? at::view_as_real(dense.is_conj() ? dense.conj() : dense) : dense);
  }
  return values;
}

}  // namespace

Ref<GradScaler> grad_scaler_new(double init_scale, double growth_factor, double backoff_factor,
                                int64_t growth_interval) {
  const float scale = checked_scale("init_scale", init_scale);
  if (scale == 0) throw InvalidArgument("init_scale", "is 0");
  return c10::make_intrusive<GradScaler>(
      checked_settings({scale, growth_factor, backoff_factor, growth_interval, 0}, nullptr));
}

// By a tensor, as in PyTorch, so that a float16 loss with no dimensions becomes float32 and does not overflow.
at::Tensor grad_scaler_scale(GradScaler& self, const at::Tensor& loss) {
  return loss.mul(at::scalar_tensor(self.settings.scale, at::TensorOptions(at::kFloat).device(loss.device())));
}

void grad_scaler_unscale(GradScaler& self, Optimizer& optimizer) {
  if (find_seen(self, optimizer) != nullptr) {
    throw InvalidArgument("optimizer", "has already been unscaled or stepped since grad_scaler_update");
  }
  const c10::NoGradGuard no_grad;
  // Once the gradients have changed, recording that must need no memory.
  decltype(self.seen) record = {{&optimizer, {share(optimizer), false, false}}};
  if (self.seen.bucket_count() <= self.seen.size() + 1) self.seen.reserve(2 * (self.seen.size() + 1));
  std::vector<at::Tensor> verdicts;
  for (const auto& values : by_device_and_dtype(gradient_values(optimizer))) {
    const auto options = at::TensorOptions(at::kFloat).device(values.front().device());
    const at::Tensor inverse =
        at::scalar_tensor(1 / static_cast<double>(self.settings.scale), at::kDouble).to(options);
    at::_amp_foreach_non_finite_check_and_unscale_(values, verdicts.emplace_back(at::scalar_tensor(0, options)),
                                                   inverse);
  }
  // The kernel looks at each value before it multiplies, and so misses an inverse that is itself infinite.
  record.begin()->second.all_finite =
      fits_a_float(1 / static_cast<double>(self.settings.scale)) &&
      std::ranges::none_of(verdicts, [](const at::Tensor& found) { return found.is_nonzero(); });
  self.seen.merge(record);
}

bool grad_scaler_step(GradScaler& self, Optimizer& optimizer) {
  if (find_seen(self, optimizer) == nullptr) grad_scaler_unscale(self, optimizer);
  GradScaler::Seen& seen = *find_seen(self, optimizer);
  if (seen.stepped) throw InvalidArgument("optimizer", "has already been stepped since grad_scaler_update");
  if (seen.all_finite) optimizer_step(optimizer);
  seen.stepped = true;
  return seen.all_finite;
}

void grad_scaler_update(GradScaler& self, std::optional<double> new_scale) {
  Settings& settings = self.settings;
  if (new_scale) {
    settings.scale = checked_scale("new_scale", *new_scale);
  } else if (self.seen.empty()) {
    throw InvalidArgument("self", "has seen no gradients since the last update; call grad_scaler_step first");
  } else if (!std::ranges::all_of(self.seen, [](const auto& entry) { return entry.second.all_finite; })) {
    settings.scale = static_cast<float>(settings.scale * settings.backoff_factor);
    settings.good_iterations = 0;
  } else if (++settings.good_iterations == settings.growth_interval) {
    const double grown = settings.scale * settings.growth_factor;
    if (fits_a_float(grown)) settings.scale = static_cast<float>(grown);
    settings.good_iterations = 0;
  }
  self.seen.clear();
}

double grad_scaler_current_scale(GradScaler& self) { return self.settings.scale; }

NamedTensors grad_scaler_state(GradScaler& self) {
  StateWriter writer;
  writer.add_double("scale", self.settings.scale);
  writer.add_double("growth_factor", self.settings.growth_factor);
  writer.add_double("backoff_factor", self.settings.backoff_factor);
  writer.add_int("growth_interval", self.settings.growth_interval);
  writer.add_int("_growth_tracker", self.settings.good_iterations);
  return writer.finish();
}

void grad_scaler_set_state(GradScaler& self, at::ArrayRef<std::string_view> names, at::TensorList tensors) {
  StateReader reader(names, tensors);
  const Settings settings{checked_scale("tensors", reader.take_double("scale")),
                          reader.take_double("growth_factor"), reader.take_double("backoff_factor"),
                          reader.take_int("growth_interval"), reader.take_int("_growth_tracker")};
  reader.finish();
  self.settings = checked_settings(settings, "tensors");
}

}  // namespace capi::runtime
