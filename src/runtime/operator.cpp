#include "declared/operator.h"

#include <ATen/core/dispatch/Dispatcher.h>
#include <dlfcn.h>

#include <algorithm>

#include "runtime/backward_pass.h"
#include "runtime/refusals.h"
#include "runtime/schema_call.h"
#include "runtime/value.h"

namespace capi::runtime {
namespace {

using Stack = std::vector<c10::IValue>;

// Sorted, so the overload with no name comes first.
template <class Wanted>
std::vector<c10::OperatorHandle> overloads_where(Wanted wanted) {
  std::vector<c10::OperatorName> names = c10::Dispatcher::singleton().getAllOpNames();
  std::erase_if(names, std::not_fn(wanted));
  std::ranges::sort(names, {},
                    [](const c10::OperatorName& name) { return std::tie(name.name, name.overload_name); });
  std::vector<c10::OperatorHandle> overloads;
  for (const c10::OperatorName& name : names) {
    if (const auto overload = c10::Dispatcher::singleton().findSchema(name)) overloads.push_back(*overload);
  }
  return overloads;
}

class Call {
 public:
  Call(Values arguments, at::ArrayRef<std::string_view> keywords) : arguments_(arguments), keywords_(keywords) {}

  // Gives nothing if the arguments do not fit, and keeps the reason.
  std::optional<std::vector<Ref<Value>>> attempt(const c10::OperatorHandle& overload) {
    Stack stack;
    try {
      push_arguments(overload.schema(), arguments_, keywords_, stack);
    } catch (const Mismatch& mismatch) {
      reasons += c10::str("\n  ", overload.schema(), ": ", mismatch.what());
      return std::nullopt;
    }
    const BackwardPass in_case_it_runs_one;
    overload.callBoxed(stack);
    std::vector<Ref<Value>> results;
    results.reserve(stack.size());
    for (c10::IValue& result : stack) results.push_back(c10::make_intrusive<Value>(std::move(result)));
    return results;
  }

  std::string reasons;

 private:
  Values arguments_;
  at::ArrayRef<std::string_view> keywords_;
};

}  // namespace

void operator_load_library(std::string_view path) {
  // With no slash, dlopen would search the system's folders and not this one.
  const std::string file = c10::str(path.find('/') == std::string_view::npos ? "./" : "", path);
  if (dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL) == nullptr)
    throw FileError(path, "cannot be loaded: ", dlerror());
}

std::vector<Ref<Value>> operator_call(std::string_view name, Values arguments,
                                      at::ArrayRef<std::string_view> keywords) {
  const size_t dot = name.find('.');
  const std::string stem(name.substr(0, dot));
  const std::string overload(dot == std::string_view::npos || name.ends_with(".default") ? ""
                                                                                         : name.substr(dot + 1));
  Call call(arguments, keywords);
  if (const auto exact = c10::Dispatcher::singleton().findSchema({stem, overload})) {
    if (auto results = call.attempt(*exact)) return std::move(*results);
  }
  if (dot == std::string_view::npos) {
    const auto is_another = [&](const c10::OperatorName& other) {
      return other.name == stem && !other.overload_name.empty();
    };
    for (const c10::OperatorHandle& another : overloads_where(is_another)) {
      if (auto results = call.attempt(another)) return std::move(*results);
    }
  }
  if (call.reasons.empty())
    throw InvalidArgument("name", "is '", name, "', which no operator has; operator_list gives their names");
  throw InvalidArgument("arguments", "does not fit", call.reasons);
}

std::tuple<std::vector<std::string>, std::vector<std::string>> operator_list(
    std::optional<std::string_view> prefix) {
  std::vector<std::string> names;
  std::vector<std::string> schemas;
  const auto has_prefix = [&](const c10::OperatorName& name) {
    return c10::toString(name).starts_with(prefix.value_or(""));
  };
  for (const c10::OperatorHandle& overload : overloads_where(has_prefix)) {
    names.push_back(c10::toString(overload.operator_name()));
    schemas.push_back(c10::toString(overload.schema()));
  }
  return {std::move(names), std::move(schemas)};
}

}  // namespace capi::runtime
