#include "declared/torchscript/script_building.h"

#include <c10/core/InferenceMode.h>

#include <algorithm>

#include "runtime/base/c_locale.h"
#include "runtime/base/nested_values.h"
#include "runtime/base/refusals.h"
#include "runtime/base/value.h"
#include "runtime/torchscript/graphs.h"
#include "runtime/torchscript/objects.h"

namespace capi::runtime {
namespace {

bool is_word(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, [](char c) {
    return c == '_' || (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
  });
}

// Names are written into the source code of a saved module.
std::string identifier(std::string_view name, const char* argument) {
  if (is_word(name) && (name.front() < '0' || name.front() > '9')) return std::string(name);
  throw InvalidArgument(argument, "is '", name, "', which is not an identifier");
}

// A new member changes the module's class, and other modules of that class would lack it.
torch::jit::Module extensible(const ScriptModule& self) {
  for (const torch::jit::Module& other : torch::jit::Module(self.root).modules()) {
    if (other.type() != self.object->type() || other._ivalue() == self.object) continue;
    throw InvalidArgument("self", "shares its class with another submodule; add the member to a clone of it");
  }
  return self.object;
}

// One that exists may be replaced by another of its kind. Python's Sequential names its members with numbers.
std::string member_name(const torch::jit::Module& module, std::string_view name, c10::AttributeKind kind,
                        const c10::TypePtr& type) {
  std::string text(name);
  if (!is_word(name))
    throw InvalidArgument("name", "is '", name, "', but may have only letters, digits and underscores");
  const std::optional<size_t> slot = module.type()->findAttributeSlot(text);
  const bool is_taken = slot ? module.type()->getAttributes()[*slot].getKind() != kind ||
                                   !type->isSubtypeOf(*module.type()->getAttribute(*slot))
                             : module.hasattr(text) || module.find_method(text).has_value();
  if (is_taken) throw InvalidArgument("name", "is '", name, "', which the module has for something else");
  return text;
}

}  // namespace

Ref<ScriptModule> script_module_new(std::string_view class_name) {
  torch::jit::Module module(identifier(class_name, "class_name"));
  module.register_attribute("training", c10::BoolType::get(), true);
  return c10::make_intrusive<ScriptModule>(module._ivalue());
}

Ref<ScriptModule> script_module_clone(ScriptModule& self) {
  const CLocale locale;
  const c10::InferenceMode not_inference(false);
  const c10::NoGradGuard no_grad;
  const torch::jit::Module original(self.object);
  // Its own copying would make each parameter a result of the original, or else drop requires_grad.
  const torch::jit::Module copy = original.clone(/*inplace=*/true);
  c10::IValue::HashIdentityIValueMap copies;
  for (const torch::jit::Module& module : copy.modules()) {
    const ScriptModule::Object object = module._ivalue();
    if (!copies.emplace(object, object).second) continue;
    for (size_t slot = 0; slot < object->slots().size(); ++slot) {
      const c10::IValue member = object->getSlot(slot);
      if (member.isModule()) continue;
      const c10::IValue copied = member.deepcopy(copies);
      if (member.isTensor() && member.toTensor().requires_grad()) copied.toTensor().set_requires_grad(true);
      object->setSlot(slot, copied);
    }
  }
  auto result = c10::make_intrusive<ScriptModule>(copy._ivalue());
  result->extra_files = self.extra_files;
  return result;
}

void script_module_register_param(ScriptModule& self, std::string_view name, const at::Tensor& tensor) {
  torch::jit::Module module = extensible(self);
  module.register_parameter(member_name(module, name, c10::AttributeKind::PARAMETER, c10::TensorType::get()),
                            tensor,
                            /*is_buffer=*/false);
}

void script_module_register_buffer(ScriptModule& self, std::string_view name, const at::Tensor& tensor) {
  torch::jit::Module module = extensible(self);
  module.register_buffer(member_name(module, name, c10::AttributeKind::BUFFER, c10::TensorType::get()), tensor);
}

void script_module_register_attribute(ScriptModule& self, std::string_view name, Value& value) {
  check_expansion(value.boxed);
  const c10::TypePtr type = c10::unshapedType(value.boxed.type());
  if (value.boxed.isModule() || c10::containsAnyType(type)) {
    throw InvalidArgument("value", "is of the type ", type->repr_str(), ", which an attribute cannot have");
  }
  torch::jit::Module module = extensible(self);
  module.register_attribute(member_name(module, name, c10::AttributeKind::REGULAR_ATTRIBUTE, type), type,
                            unshared(value.boxed));
}

void script_module_register_module(ScriptModule& self, std::string_view name, ScriptModule& child) {
  for (const torch::jit::Module& inner : torch::jit::Module(child.object).modules()) {
    if (inner.type() == self.object->type()) throw InvalidArgument("child", "is or contains the module itself");
  }
  torch::jit::Module module = extensible(self);
  module.register_module(member_name(module, name, c10::AttributeKind::REGULAR_ATTRIBUTE, child.object->type()),
                         child.object);
}

// LibTorch declares all the methods before it compiles any, and after an error the half-made ones would stay.
void script_module_define(ScriptModule& self, std::string_view source) {
  const CLocale locale;
  torch::jit::Module module = extensible(self);
  const std::shared_ptr<torch::jit::CompilationUnit> unit = self.object->compilation_unit();
  const std::vector<torch::jit::Function*> before = unit->get_functions();
  try {
    module.define(std::string(source));
  } catch (const std::exception&) {
    const std::vector<torch::jit::Function*> after = unit->get_functions();
    for (size_t i = after.size(); i > before.size(); --i) {
      const c10::QualifiedName name = after[i - 1]->qualname();
      if (module.type()->findMethod(name.name()) == after[i - 1]) module.type()->unsafeRemoveMethod(name.name());
      unit->unsafeRemoveMethod(name);
    }
    throw;
  }
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): the declaration is generated
void script_module_trace(ScriptModule& self, std::string_view method, TensorFunction function,
                         at::TensorList inputs) {
  const CLocale locale;
  torch::jit::Module module = extensible(self);
  const c10::QualifiedName name(module.type()->name().value_or(c10::QualifiedName()), identifier(method, "method"));
  if (module.find_method(name.name()))
    throw InvalidArgument("method", "is '", method, "', which the module already has");
  const std::shared_ptr<torch::jit::Graph> graph = traced_graph(function, inputs, &module);
  module.type()->addMethod(self.object->compilation_unit()->create_function(name, graph));
}

}  // namespace capi::runtime
