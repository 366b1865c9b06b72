#include "runtime/optim/cpp_state.h"

#include <ATen/ops/scalar_tensor.h>

#include <map>

#include "declared/optim/optimizer_state.h"
#include "runtime/base/refusals.h"

namespace capi::runtime {
namespace {

constexpr const char* kLayoutVersion = "1.5.0";
constexpr const char* kWolfe = "strong_wolfe";

Fields fields_of(std::initializer_list<std::pair<const char*, c10::IValue>> items) {
  Fields fields = no_fields();
  for (const auto& [name, value] : items) fields.insert(name, value);
  return fields;
}

at::Tensor as_count(size_t count) { return at::scalar_tensor(static_cast<int64_t>(count), at::kLong); }

Fields cpp_options(const Options& options) {
  Fields fields = no_fields();
  for (const auto& [view, value] : options) {
    const std::string name(view);
    if (name == "maximize") {
      if (value != 0) throw InvalidArgument("self", "has the option maximize, which the C++ optimizers lack");
    } else if (name.starts_with("beta")) {
      fields.insert("betas", c10::ivalue::Tuple::create(options.at("beta1"), options.at("beta2")));
    } else if (name == kWolfe) {
      if (value != 0) fields.insert("line_search_fn", name);
    } else if (name == "amsgrad" || name == "nesterov" || name == "centered") {
      fields.insert(name, value != 0);
    } else if (name.starts_with("max_") || name == "history_size") {
      fields.insert(name, static_cast<int64_t>(value));
    } else {
      fields.insert(name, value);
    }
  }
  return fields;
}

Fields cpp_param_state(const Algorithm& algorithm, const ParamState& state) {
  Fields fields = no_fields();
  for (size_t i = 0; i < algorithm.slots.size(); ++i) {
    const at::Tensor& kept = state.at(i);
    if (!kept.defined()) continue;
    fields.insert(std::string(algorithm.slots[i].name),
                  algorithm.slots[i].counts_steps() ? c10::IValue(kept.item<int64_t>()) : kept);
  }
  return fields;
}

Fields cpp_lbfgs_state(const LbfgsState& state) {
  const auto column = [&](at::Tensor LbfgsState::Correction::* member) {
    return c10::fmap(state.history, [&](const LbfgsState::Correction& past) { return past.*member; });
  };
  if (state.iterations == 0) return no_fields();
  return fields_of({{"func_evals", state.evaluations},
                    {"n_iter", state.iterations},
                    {"t", state.step},
                    {"prev_loss", state.last_loss},
                    {"d", state.direction},
                    {"H_diag", state.scale},
                    {"prev_flat_grad", state.last_grad},
                    {"old_dirs", column(&LbfgsState::Correction::grad_change)},
                    {"old_stps", column(&LbfgsState::Correction::step)},
                    {"ro", column(&LbfgsState::Correction::weight)}});
}

// Rewrites a saved state as the named tensors that optimizer_set_state takes and checks.
class Translation {
 public:
  explicit Translation(Optimizer& self) : self_(self) {
    const auto [names, tensors] = optimizer_state(self);
    for (size_t i = 0; i < names.size(); ++i) {
      const bool is_option = names[i].starts_with("param_groups.") && !names[i].ends_with(".params") &&
                             !names[i].ends_with(".maximize");
      if (!is_option && !names[i].starts_with("state.")) entries_[names[i]] = tensors[i];
    }
  }

  void apply(const Fields& saved) {
    if (field(saved, "pytorch_version") != c10::IValue(kLayoutVersion)) throw fault("pytorch_version");
    const Fields groups = nested(saved, "param_groups");
    const Fields states = nested(saved, "state");
    need_count(groups, "param_groups/size", self_.groups.size());
    if (self_.algorithm == &kLbfgs) add_all("state.0.", fields_of({{"func_evals", 0}, {"n_iter", 0}}));
    int64_t index = 0;
    for (size_t number = 0; number < self_.groups.size(); ++number) {
      const Fields group = nested(groups, "param_groups/" + std::to_string(number));
      add_options("param_groups." + std::to_string(number) + ".", nested(group, "options"));
      need_count(group, "params/size", self_.groups[number].params.size());
      for (size_t place = 0; place < self_.groups[number].params.size(); ++place, ++index) {
        const c10::IValue key = field(group, "params/" + std::to_string(place));
        if (!key.isString()) throw fault("params");
        if (states.contains(key))
          add_all("state." + std::to_string(index) + ".", nested(states, key.toStringRef()));
      }
    }
    std::vector<std::string_view> names;
    std::vector<at::Tensor> tensors;
    for (const auto& [name, tensor] : entries_) {
      names.push_back(name);
      tensors.push_back(tensor);
    }
    optimizer_set_state(self_, names, tensors);
  }

 private:
  static InvalidArgument fault(const std::string& name) {
    return InvalidArgument("path", "has no usable '", name, "'");
  }

  static c10::IValue field(const Fields& fields, const std::string& name) {
    if (!fields.contains(name)) throw fault(name);
    return fields.at(name);
  }

  static Fields nested(const Fields& fields, const std::string& name) {
    const c10::IValue found = field(fields, name);
    if (!found.isGenericDict()) throw fault(name);
    return found.toGenericDict();
  }

  static void need_count(const Fields& fields, const std::string& name, size_t wanted) {
    const c10::IValue found = field(fields, name);
    if (!found.isTensor() || found.toTensor().numel() != 1) throw fault(name);
    if (const auto given = found.toTensor().item<int64_t>(); std::cmp_not_equal(given, wanted)) {
      throw InvalidArgument("path", "has ", given, " for '", name, "', but this optimizer has ", wanted);
    }
  }

  void add_options(const std::string& prefix, const Fields& saved) {
    if (self_.algorithm == &kLbfgs) add(prefix + kWolfe, false);
    for (const auto& option : saved) {
      const std::string name = c10::str(option.key());
      const c10::IValue& value = option.value();
      if (name == "betas" && value.isTuple() && value.toTupleRef().size() == 2) {
        add(prefix + "beta1", value.toTupleRef().elements()[0]);
        add(prefix + "beta2", value.toTupleRef().elements()[1]);
      } else if (name == "line_search_fn") {
        add(prefix + kWolfe, !value.isNone());
      } else if (name == "max_eval" && value.isNone()) {
        const c10::IValue iterations = field(saved, "max_iter");
        add(prefix + name, iterations.isInt() ? iterations.toInt() + (iterations.toInt() / 4) : iterations);
      } else {
        add(prefix + name, value);
      }
    }
  }

  void add_all(const std::string& prefix, const Fields& fields) {
    for (const auto& item : fields) {
      const std::string name = c10::str(item.key());
      if (name != "al") add(prefix + name, item.value());  // L-BFGS's scratch space
    }
  }

  void add(const std::string& name, const c10::IValue& value) {
    if (value.isTensor()) {
      entries_[name] = value.toTensor();
    } else if (value.isScalar()) {
      entries_[name] = at::scalar_tensor(value.toScalar(), value.isInt() ? at::kLong : at::kDouble);
    } else if (value.isList() && std::ranges::all_of(value.toListRef(), &c10::IValue::isTensor)) {
      for (size_t i = 0; i < value.toListRef().size(); ++i)
        entries_[name + "." + std::to_string(i)] = value.toListRef()[i].toTensor();
    } else {
      throw fault(name);
    }
  }

  Optimizer& self_;
  std::map<std::string, at::Tensor> entries_;
};

}  // namespace

// The C++ optimizers key each parameter's state by its address. Any distinct numbers do as well.
Fields cpp_state(Optimizer& self) {
  const Fields states = no_fields();
  const Fields groups = fields_of({{"param_groups/size", as_count(self.groups.size())}});
  int64_t index = 0;
  for (size_t number = 0; number < self.groups.size(); ++number) {
    const Optimizer::Group& group = self.groups[number];
    const Fields saved = fields_of({{"params/size", as_count(group.params.size())}});
    for (size_t place = 0; place < group.params.size(); ++place) {
      const Fields state = self.algorithm == &kLbfgs && place == 0
                               ? cpp_lbfgs_state(self.lbfgs)
                               : cpp_param_state(*self.algorithm, group.params[place].state);
      const std::string key = std::to_string(++index);
      saved.insert("params/" + std::to_string(place), key);
      if (!state.empty()) states.insert(key, state);
    }
    saved.insert("options", cpp_options(group.options));
    groups.insert("param_groups/" + std::to_string(number), saved);
  }
  return fields_of({{"pytorch_version", kLayoutVersion}, {"state", states}, {"param_groups", groups}});
}

void set_cpp_state(Optimizer& self, const Fields& saved) { Translation(self).apply(saved); }

}  // namespace capi::runtime
