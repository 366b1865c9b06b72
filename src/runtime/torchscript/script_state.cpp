#include "declared/torchscript/script_state.h"

#include <c10/core/InferenceMode.h>

#include <unordered_map>
#include <unordered_set>

#include "runtime/base/named_tensors.h"
#include "runtime/base/nested_values.h"
#include "runtime/base/refusals.h"
#include "runtime/base/schema_call.h"
#include "runtime/base/value.h"
#include "runtime/torchscript/paths.h"

namespace capi::runtime {
namespace {

using torch::jit::Module;
using NamedModules = std::tuple<std::vector<std::string>, std::vector<Ref<ScriptModule>>>;

template <class Slots>
NamedTensors each_once(const Slots& slots) {
  NamedTensors result;
  std::unordered_set<const c10::TensorImpl*> seen;
  for (const auto& [name, tensor] : slots) {
    if (!seen.insert(tensor.unsafeGetTensorImpl()).second) continue;
    std::get<0>(result).push_back(name);
    std::get<1>(result).push_back(tensor);
  }
  return result;
}

template <class Slots>
NamedModules modules_in(const ScriptModule& self, const Slots& slots) {
  NamedModules result;
  for (const auto& [name, module] : slots) {
    std::get<0>(result).push_back(name);
    std::get<1>(result).push_back(c10::make_intrusive<ScriptModule>(module._ivalue(), self.root));
  }
  return result;
}

Ref<Value> copy_of_attribute(const c10::IValue& attribute) {
  check_expansion(attribute);
  return c10::make_intrusive<Value>(unshared(attribute));
}

}  // namespace

// Freezing takes the flag away, and LibTorch's own train then fails an assertion.
void script_module_set_training(ScriptModule& self, bool training) {
  const Module root(self.object);
  if (training && !root.hasattr("training")) throw InvalidArgument("self", "is frozen, and cannot be trained");
  for (Module module : root.modules()) {
    if (module.hasattr("training")) module.setattr("training", training);
  }
}

bool script_module_training(ScriptModule& self) { return Module(self.object).attr("training", false).toBool(); }

NamedTensors script_module_params(ScriptModule& self) { return each_once(Module(self.object).named_parameters()); }

NamedTensors script_module_buffers(ScriptModule& self) { return each_once(Module(self.object).named_buffers()); }

void script_module_set_params(ScriptModule& self, at::ArrayRef<std::string_view> names, at::TensorList tensors) {
  need_a_name_each(names, tensors);
  std::unordered_map<const c10::TensorImpl*, at::Tensor> replacements;
  for (size_t i = 0; i < names.size(); ++i) {
    const auto [owner, name] = member_at(self, names[i], "names");
    const std::optional<size_t> slot = owner.type()->findAttributeSlot(name);
    if (!slot || !owner.type()->is_parameter(*slot) || !owner.attr(name).isTensor()) {
      throw InvalidArgument("names", "has '", names[i], "', which is not a parameter of the module");
    }
    if (!replacements.emplace(owner.attr(name).unsafeToTensorImpl(), tensors[i]).second) {
      throw InvalidArgument("names", "has '", names[i], "' twice, or a parameter that is tied to it");
    }
  }
  // A submodule that is registered twice is visited twice, so nothing changes until all slots are found.
  std::vector<std::tuple<ScriptModule::Object, size_t, at::Tensor>> changes;
  for (const Module& module : Module(self.object).modules()) {
    const std::vector<c10::IValue>& slots = module._ivalue()->slots();
    for (size_t slot = 0; slot < slots.size(); ++slot) {
      const auto found =
          slots[slot].isTensor() ? replacements.find(slots[slot].unsafeToTensorImpl()) : replacements.end();
      if (found != replacements.end()) changes.emplace_back(module._ivalue(), slot, found->second);
    }
  }
  for (const auto& [object, slot, tensor] : changes) object->setSlot(slot, tensor);
}

NamedModules script_module_children(ScriptModule& self) {
  return modules_in(self, Module(self.object).named_children());
}

NamedModules script_module_modules(ScriptModule& self) {
  return modules_in(self, Module(self.object).named_modules());
}

std::tuple<std::vector<std::string>, std::vector<Ref<Value>>> script_module_attributes(ScriptModule& self) {
  std::vector<std::string> names;
  std::vector<Ref<Value>> values;
  for (const auto& [name, attribute] : Module(self.object).named_attributes()) {
    names.push_back(name);
    values.push_back(copy_of_attribute(attribute));
  }
  return {std::move(names), std::move(values)};
}

Ref<Value> script_module_attribute(ScriptModule& self, std::string_view name) {
  const auto [owner, last] = member_at(self, name, "name");
  if (!owner.hasattr(last)) throw InvalidArgument("name", "is '", name, "', but the module has no such attribute");
  return copy_of_attribute(owner.attr(last));
}

void script_module_set_attribute(ScriptModule& self, std::string_view name, Value& value) {
  const auto [owner, last] = member_at(self, name, "name");
  const std::optional<size_t> slot = owner.type()->findAttributeSlot(last);
  if (!slot) {
    throw InvalidArgument("name", "is '", name, "', but ",
                          owner.hasattr(last) ? "that is a constant" : "the module has no such attribute");
  }
  try {
    owner._ivalue()->setSlot(*slot, conformed(value.boxed, owner.type()->getAttribute(*slot)));
  } catch (const Mismatch& mismatch) {
    throw InvalidArgument("value", "has ", mismatch.what());
  }
}

// LibTorch's own would convert integer buffers too, and leave the gradients behind.
void script_module_to(ScriptModule& self, std::optional<at::Device> device, std::optional<at::ScalarType> dtype) {
  if (dtype && !c10::isFloatingType(*dtype)) {
    throw InvalidArgument("dtype", "is ", c10::getDtypeNames(*dtype).first, ", which is not floating-point");
  }
  if (!Module(self.object).hasattr("training")) {
    throw InvalidArgument("self", "is frozen, so its weights are constants; load it to the device instead");
  }
  std::vector<at::Tensor> tensors = std::get<1>(script_module_buffers(self));
  const auto [names, params] = script_module_params(self);
  for (const at::Tensor& param : params) {
    tensors.push_back(param);
    if (param.grad().defined()) tensors.push_back(param.grad());
  }
  const c10::InferenceMode not_inference(false);
  std::vector<at::Tensor> moved;
  for (const at::Tensor& tensor : tensors) {
    moved.push_back(tensor.detach().to(device.value_or(tensor.device()),
                                       dtype && tensor.is_floating_point() ? *dtype : tensor.scalar_type()));
    if (!tensor.unsafeGetTensorImpl()->has_compatible_shallow_copy_type(moved.back().key_set())) {
      throw InvalidArgument("device", "cannot take over a tensor from ", tensor.device(),
                            "; load the model to it instead");
    }
  }
  for (size_t i = 0; i < tensors.size(); ++i) tensors[i].set_data(moved[i]);
}

std::string script_module_format(ScriptModule& self, bool with_code, bool with_attributes, bool with_params) {
  return Module(self.object).dump_to_str(with_code, with_attributes, with_params);
}

}  // namespace capi::runtime
