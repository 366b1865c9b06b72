#include "declared/models/script_module.h"

#include <c10/core/InferenceMode.h>
#include <caffe2/serialize/read_adapter_interface.h>
#include <torch/csrc/jit/serialization/import.h>

#include <algorithm>
#include <unordered_set>

#include "process/thread_count.h"
#include "runtime/autograd/backward_pass.h"
#include "runtime/base/c_locale.h"
#include "runtime/base/named_tensors.h"
#include "runtime/base/nested_values.h"
#include "runtime/base/refusals.h"
#include "runtime/base/value.h"
#include "runtime/models/models.h"
#include "runtime/models/schema_call.h"
#include "runtime/weights/formats.h"
#include "runtime/weights/zip.h"

namespace capi::runtime {
namespace {

using torch::jit::Module;

constexpr std::string_view kCall = "__call__";

// LibTorch may read more of the archive long after loading it, for the source lines of an error.
class SourceAdapter final : public caffe2::serialize::ReadAdapterInterface {
 public:
  explicit SourceAdapter(weights::SharedSource source) : source_(std::move(source)) {}

  size_t size() const override { return source_->size(); }

  // It is called from C, so a failure is told as no bytes read.
  size_t read(uint64_t position, void* buffer, size_t count, const char* /*what*/) const override {
    try {
      count = std::min(count, size() - std::min(position, size()));
      source_->read(static_cast<int64_t>(position), {static_cast<std::byte*>(buffer), count}, "a record");
      return count;
    } catch (const std::exception&) {
      return 0;
    }
  }

 private:
  weights::SharedSource source_;
};

Ref<ScriptModule> load(const weights::SharedSource& source, std::optional<at::Device> device) {
  if (!weights::open_zip(source, "a TorchScript model").has("constants.pkl")) {
    throw source->error(
        "is no TorchScript model; weights_load reads what torch.save writes, and aoti_model_load a .pt2 package");
  }
  const CLocale locale;
  const c10::InferenceMode not_inference(false);  // so that it can be trained later
  try {
    const Module module = torch::jit::load(std::make_shared<SourceAdapter>(source), device.value_or(at::kCPU));
    return c10::make_intrusive<ScriptModule>(module._ivalue());
  } catch (const std::exception&) {
    rethrow_for_file(source->name(), "cannot be loaded as TorchScript: ");
  }
}

std::vector<std::string> method_names(const Module& module) {
  std::vector<std::string> names;
  for (const torch::jit::Method& method : module.get_methods()) names.push_back(method.name());
  return names;
}

torch::jit::Method method_named(Module module, std::string_view path) {
  std::string_view rest = path;
  for (size_t dot = rest.find('.'); dot != std::string_view::npos; dot = rest.find('.')) {
    const std::string child(rest.substr(0, dot));
    if (!module.hasattr(child) || !module.attr(child).isModule()) {
      throw InvalidArgument("method", "is '", path, "', but there is no submodule '", child, "'");
    }
    module = module.attr(child).toModule();
    rest.remove_prefix(dot + 1);
  }
  if (const auto method = module.find_method(rest == kCall ? "forward" : std::string(rest))) return *method;
  throw InvalidArgument("method", "is '", path, "', but the methods are: ", c10::Join(", ", method_names(module)));
}

// torch.jit.fork hands its work to a pool of threads, and a forked process has lost them.
c10::IValue run_function(torch::jit::Function& function, std::vector<c10::IValue> stack) {
  if (!lost_workers_in_a_fork()) {
    function.run(stack);
    return std::move(stack.at(0));
  }
  const auto result = function.runAsync(stack, [](const std::function<void()>& task) { task(); });
  result->waitAndThrow();
  return result->value();
}

// As calling the module does in Python: a hook that returns something replaces the arguments or the result.
c10::IValue run_with_hooks(const torch::jit::Method& forward, std::vector<c10::IValue> stack) {
  const auto run = [&](torch::jit::Function& function, std::vector<c10::IValue> arguments) {
    function.getSchema().checkAndNormalizeInputs(arguments);
    return run_function(function, std::move(arguments));
  };
  const auto arguments = [&] { return c10::ivalue::Tuple::create(std::vector(stack.begin() + 1, stack.end())); };
  const c10::ClassTypePtr type = forward.owner().type();
  for (torch::jit::Function* hook : type->getForwardPreHooks()) {
    const c10::IValue given = run(*hook, {stack[0], arguments()});
    if (given.isNone()) continue;
    stack.resize(1);
    std::ranges::copy(given.isTuple() ? given.toTupleRef().elements().asArrayRef() : c10::ArrayRef(given),
                      std::back_inserter(stack));
  }
  c10::IValue result = run(forward.function(), stack);
  for (torch::jit::Function* hook : type->getForwardHooks()) {
    if (c10::IValue given = run(*hook, {stack[0], arguments(), result}); !given.isNone()) result = std::move(given);
  }
  return result;
}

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

}  // namespace

Ref<ScriptModule> script_module_load(std::string_view path, std::optional<at::Device> device) {
  return load(weights::open_file(std::string(path)), device);
}

Ref<ScriptModule> script_module_load_bytes(Bytes data, std::optional<at::Device> device) {
  return load(weights::in_memory("data", {reinterpret_cast<const char*>(data.data()), data.size()}), device);
}

Ref<Value> script_module_call(ScriptModule& self, std::string_view method, Values arguments,
                              at::ArrayRef<std::string_view> keywords) {
  const CLocale locale;
  const torch::jit::Method found = method_named(self.object, method);
  std::vector<c10::IValue> stack = {found.owner()._ivalue()};
  try {
    push_arguments(found.function().getSchema(), arguments, keywords, stack);
  } catch (const Mismatch& mismatch) {
    throw InvalidArgument("arguments", "does not fit ", found.function().getSchema(), ": ", mismatch.what());
  }
  const BackwardPass in_case_it_runs_one;
  const c10::IValue result = method.substr(method.rfind('.') + 1) == kCall
                                 ? run_with_hooks(found, std::move(stack))
                                 : run_function(found.function(), std::move(stack));
  check_expansion(result);
  return c10::make_intrusive<Value>(unshared(result));
}

std::tuple<std::vector<std::string>, std::vector<std::string>> script_module_methods(ScriptModule& self) {
  const CLocale locale;
  const Module module(self.object);
  std::vector<std::string> schemas;
  for (const torch::jit::Method& method : module.get_methods())
    schemas.push_back(c10::toString(method.function().getSchema()));
  return {method_names(module), std::move(schemas)};
}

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

}  // namespace capi::runtime
