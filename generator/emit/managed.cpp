// The managed wrappers. Each resolves its handles, calls its unmanaged twin and adopts the results. They see
// nothing of LibTorch, and so compile quickly.
#include <algorithm>

#include "emit/conversions.h"
#include "emit/emit.h"
#include "support/error.h"
#include "support/text.h"

namespace capigen {
namespace {

// Adds a statement to `steps`, and gives the unmanaged call's arguments for this group.
std::string through_call(const CGroup& c, const std::string& expression, std::string& steps) {
  steps += fmt::format("  const auto u_{} = call.{};\n", c[0].name, expression);
  return c.size() == 1 ? "u_" + c[0].name : fmt::format("u_{0}.items, u_{0}.count", c[0].name);
}

std::string resolve(const Param& param, const CGroup& c, std::string& steps) {
  if (param.type->shape == Shape::Deleter) steps += fmt::format("  call.on_refusal({});\n", names_of(c));
  if (param.type->shape == Shape::Callback) {
    steps += fmt::format("  const auto u_{} = relay(call, {});\n", c[0].name, names_of(c));
    return fmt::format("u_{0}.function, u_{0}.context, u_{0}.destructor", c[0].name);
  }
  if (!holds_handles(*param.type)) return names_of(c);
  return through_call(c, fmt::format("resolve({}, \"{}\")", names_of(c), param.name), steps);
}

std::string managed_wrapper(const Function& function) {
  const Signature& signature = function.signature;
  const CSignature c = c_signature(signature, Layer::Managed);
  std::string steps;
  std::vector<std::string> values;
  values.reserve(c.params.size() + c.results.size());
  for (size_t i = 0; i < c.params.size(); ++i) values.push_back(resolve(signature.params[i], c.params[i], steps));

  // Adopting a handle can fail, and then no result may have been written, so the others wait for it too.
  const bool adopts =
      std::ranges::any_of(signature.results, [](const Result& r) { return holds_handles(*r.type); });
  for (size_t i = 0; i < c.results.size(); ++i) {
    const CGroup& group = c.results[i];
    const char* const step = holds_handles(*signature.results[i].type) ? "adopt" : "hold";
    values.push_back(adopts ? through_call(group, fmt::format("{}({})", step, names_of(group)), steps)
                            : names_of(group));
  }

  const std::string head = prototype(function, Layer::Managed);
  const std::string call = fmt::format("{}({})", symbol(function, Layer::Unmanaged), join(values));
  if (steps.empty()) return fmt::format("{} {{\n  return {};\n}}\n\n", head, call);
  return fmt::format(
      "{} {{\n  ManagedCall call(\"{}\");\n{}  return call.finish(call.ready() ? {} : nullptr);\n}}\n\n", head,
      function.name, steps, call);
}

}  // namespace

Files emit_managed(const Model& model, size_t shards) {
  std::vector<std::string> bodies(shards);
  std::string runtime;
  for (const Function& function : model.functions) {
    if (function.is_operator()) bodies[shard_of(function, shards)] += managed_wrapper(function);
    if (function.kind == Kind::Runtime && !is_shared(function)) runtime += managed_wrapper(function);
  }
  Files files = {
      {"generated/managed_runtime.cpp", wrapper_file({"capi/runtime.h", "managed/callbacks.h"}, runtime)}};
  for (size_t shard = 0; shard < shards; ++shard) {
    files[fmt::format("generated/managed_{}.cpp", shard)] =
        wrapper_file({"capi/managed_operators.h", "capi/unmanaged_operators.h", "managed/call.h"}, bodies[shard]);
  }
  return files;
}

}  // namespace capigen
