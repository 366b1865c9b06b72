#include "declared/optim/optimizer_state.h"

#include <ATen/ops/arange.h>
#include <ATen/ops/empty_like.h>
#include <ATen/ops/scalar_tensor.h>
#include <c10/core/InferenceMode.h>

#include <algorithm>
#include <cmath>

#include "declared/optim/optimizer.h"
#include "declared/weights/weights_load.h"
#include "declared/weights/weights_save.h"
#include "runtime/base/refusals.h"
#include "runtime/optim/optimizer.h"
#include "runtime/optim/saved_state.h"

namespace capi::runtime {
namespace {

// The names are the paths into PyTorch's state_dict, with dots between.
// Not through a stream, which would write 1.000 under some locales.
std::string in_group(size_t group, std::string_view name) {
  return c10::str("param_groups.", std::to_string(group), ".", name);
}
std::string of_param(int64_t index, const StateSlot& slot) {
  return c10::str("state.", std::to_string(index), ".", slot.name);
}

at::Tensor parameter_numbers(const Optimizer::Group& group, int64_t first) {
  return at::arange(first, first + std::ssize(group.params), at::kLong);
}

// A parameter that has not been stepped has no state. One that has, has each slot that no option governs.
ParamState read_param(StateReader& reader, const Algorithm& algorithm, const at::Tensor& param, int64_t index) {
  const auto is_there = [&](const StateSlot& slot) { return reader.has(of_param(index, slot)); };
  ParamState state;
  if (std::ranges::none_of(algorithm.slots, is_there)) return state;
  for (size_t i = 0; i < algorithm.slots.size(); ++i) {
    const StateSlot& slot = algorithm.slots[i];
    if (!slot.only_with.empty() && !is_there(slot)) continue;
    const std::string name = of_param(index, slot);
    if (slot.counts_steps()) {
      const double steps = reader.take_double(name);
      if (!std::isfinite(steps) || steps < 0)
        throw InvalidArgument("tensors", "has for '", name, "' ", steps, ", which is no count");
      state.at(i) = at::scalar_tensor(steps, at::TensorOptions(at::kFloat).device(param.device()));
      continue;
    }
    const at::Tensor saved = reader.take_tensor(name, param.sizes());
    if (saved.is_complex() != param.is_complex()) {
      throw InvalidArgument("tensors", "has for '", name,
                            "' a tensor that is complex where its parameter is not, or the reverse");
    }
    state.at(i) = at::empty_like(param).copy_(saved);
  }
  return state;
}

}  // namespace

NamedTensors optimizer_state(Optimizer& self) {
  StateWriter writer;
  writer.add_text("algorithm", self.algorithm->name);
  for (const auto& [name, value] : self.defaults) writer.add_double(c10::str("defaults.", name), value);
  int64_t index = 0;
  for (size_t number = 0; number < self.groups.size(); ++number) {
    const Optimizer::Group& group = self.groups[number];
    writer.add_tensor(in_group(number, "params"), parameter_numbers(group, index));
    for (const auto& [name, value] : group.options) writer.add_double(in_group(number, name), value);
    for (const Optimizer::Param& param : group.params) {
      for (size_t i = 0; i < self.algorithm->slots.size(); ++i) {
        const at::Tensor& kept = param.state.at(i);
        if (kept.defined()) writer.add_tensor(of_param(index, self.algorithm->slots[i]), kept);
      }
      ++index;
    }
  }
  if (self.algorithm == &kLbfgs) write_lbfgs_state(self.lbfgs, writer);
  return writer.finish();
}

void optimizer_set_state(Optimizer& self, at::ArrayRef<std::string_view> names, at::TensorList tensors) {
  const c10::InferenceMode not_inference(false);  // the state must stay of use outside that mode
  StateReader reader(names, tensors);
  if (const std::string algorithm = reader.take_text("algorithm"); algorithm != self.algorithm->name) {
    throw InvalidArgument("tensors", "is the state of ", algorithm, ", but this optimizer is ",
                          self.algorithm->name);
  }
  Options defaults = self.defaults;
  for (auto& [name, value] : defaults) value = reader.take_double(c10::str("defaults.", name));
  check_options(defaults, "tensors");
  std::vector<Optimizer::Group> groups = self.groups;
  int64_t index = 0;
  for (size_t number = 0; number < groups.size(); ++number) {
    Optimizer::Group& group = groups[number];
    const at::Tensor numbers = parameter_numbers(group, index);
    if (!reader.take_tensor(in_group(number, "params"), numbers.sizes()).to(numbers).equal(numbers)) {
      throw InvalidArgument("tensors", "has other parameters in group ", number, " than this optimizer has");
    }
    for (auto& [name, value] : group.options) value = reader.take_double(in_group(number, name));
    check_options(group.options, "tensors");
    for (Optimizer::Param& param : group.params)
      param.state = read_param(reader, *self.algorithm, param.value, index++);
  }
  LbfgsState lbfgs = self.algorithm == &kLbfgs ? read_lbfgs_state(optimizer_params(self, 0), reader) : LbfgsState();
  reader.finish();
  self.lbfgs = std::move(lbfgs);
  self.defaults = std::move(defaults);
  self.groups = std::move(groups);
}

void optimizer_save(Optimizer& self, std::string_view path) {
  const auto [names, tensors] = optimizer_state(self);
  weights_save(path, std::vector<std::string_view>(names.begin(), names.end()), tensors, {}, {});
}

void optimizer_load(Optimizer& self, std::string_view path) {
  const auto [names, tensors] = weights_load(path, std::nullopt);
  try {
    optimizer_set_state(self, std::vector<std::string_view>(names.begin(), names.end()), tensors);
  } catch (const InvalidArgument& refusal) {
    throw FileError(path, "is not the state of this optimizer: it ", refusal.what());
  }
}

}  // namespace capi::runtime
