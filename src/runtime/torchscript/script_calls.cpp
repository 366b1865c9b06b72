#include "declared/torchscript/script_calls.h"

#include <torch/csrc/jit/runtime/graph_executor.h>

#include <algorithm>
#include <atomic>

#include "process/thread_count.h"
#include "runtime/autograd/backward_pass.h"
#include "runtime/base/c_locale.h"
#include "runtime/base/nested_values.h"
#include "runtime/base/refusals.h"
#include "runtime/base/schema_call.h"
#include "runtime/base/value.h"
#include "runtime/torchscript/paths.h"

namespace capi::runtime {
namespace {

// LibTorch keeps its own switch for each thread, but many hosts do not choose the thread that a call runs on.
std::atomic<bool> optimizes_graphs{true};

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

}  // namespace

Ref<Value> script_module_call(ScriptModule& self, std::string_view method, Values arguments,
                              at::ArrayRef<std::string_view> keywords) {
  const CLocale locale;
  const torch::jit::Method found = method_at(self, method);
  std::vector<c10::IValue> stack = {found.owner()._ivalue()};
  try {
    push_arguments(found.function().getSchema(), arguments, keywords, stack);
  } catch (const Mismatch& mismatch) {
    throw InvalidArgument("arguments", "does not fit ", found.function().getSchema(), ": ", mismatch.what());
  }
  const torch::jit::GraphOptimizerEnabledGuard optimizer(optimizes_graphs);
  const BackwardPass in_case_it_runs_one;
  const c10::IValue result = method.substr(method.rfind('.') + 1) == "__call__"
                                 ? run_with_hooks(found, std::move(stack))
                                 : run_function(found.function(), std::move(stack));
  check_expansion(result);
  return c10::make_intrusive<Value>(unshared(result));
}

std::tuple<std::vector<std::string>, std::vector<std::string>> script_module_methods(ScriptModule& self) {
  const CLocale locale;
  const torch::jit::Module module(self.object);
  std::vector<std::string> schemas;
  for (const torch::jit::Method& method : module.get_methods())
    schemas.push_back(c10::toString(method.function().getSchema()));
  return {method_names(module), std::move(schemas)};
}

void script_optimizer_set_enabled(bool enabled) { optimizes_graphs = enabled; }

bool script_optimizer_enabled() { return optimizes_graphs; }

}  // namespace capi::runtime
