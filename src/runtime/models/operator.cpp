#include "declared/models/operator.h"

#include <ATen/core/dispatch/Dispatcher.h>
#include <dlfcn.h>
#include <elf.h>

#include <algorithm>
#include <atomic>
#include <climits>
#include <cstring>

#include "checks/preconditions.h"
#include "runtime/autograd/backward_pass.h"
#include "runtime/base/c_locale.h"
#include "runtime/base/refusals.h"
#include "runtime/base/schema_call.h"
#include "runtime/base/value.h"
#include "runtime/weights/source.h"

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

// The first overload that takes the arguments as they are, or else the one that converts the fewest.
class Choice {
 public:
  Choice(Values arguments, at::ArrayRef<std::string_view> keywords) : arguments_(arguments), keywords_(keywords) {}

  [[nodiscard]] bool is_exact() const { return conversions_ == 0; }

  void consider(const c10::OperatorHandle& overload) {
    if (is_exact()) return;
    try {
      Stack stack;
      const int conversions = push_arguments(overload.schema(), arguments_, keywords_, stack);
      if (conversions >= conversions_) return;
      conversions_ = conversions;
      best_ = overload;
      stack_ = std::move(stack);
    } catch (const Mismatch& mismatch) {
      reasons_ += c10::str("\n  ", overload.schema(), ": ", mismatch.what());
    }
  }

  std::vector<Ref<Value>> call(std::string_view name) {
    if (!best_) {
      if (!reasons_.empty()) throw InvalidArgument("arguments", "does not fit", reasons_);
      throw InvalidArgument("name", "is '", name, "', which no operator has; operator_list gives their names");
    }
    if (const checks::Checker check = checks::checker_for(best_->schema())) check(stack_);
    const BackwardPass in_case_it_runs_one;
    best_->callBoxed(stack_);
    std::vector<Ref<Value>> results;
    results.reserve(stack_.size());
    for (c10::IValue& result : stack_) results.push_back(c10::make_intrusive<Value>(std::move(result)));
    return results;
  }

 private:
  Values arguments_;
  at::ArrayRef<std::string_view> keywords_;
  std::optional<c10::OperatorHandle> best_;
  int conversions_ = INT_MAX;
  Stack stack_;
  std::string reasons_;
};

// The loader maps a file with no look at its size, and dies of SIGBUS on one that is cut short. The table of
// sections comes last.
void check_whole(const std::string& path) {
  const weights::SharedSource file = weights::open_file(path);
  Elf64_Ehdr header{};
  file->read(0, std::as_writable_bytes(std::span(&header, 1)), "a library's header");
  if (std::memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 || header.e_ident[EI_CLASS] != ELFCLASS64) return;
  file->require(static_cast<int64_t>(header.e_shoff), int64_t{header.e_shnum} * header.e_shentsize,
                "its table of sections");
}

// An exception from a library's initializer passes through dlopen, which keeps its lock and takes the library as
// loaded.
std::atomic<bool> loader_is_broken{false};

}  // namespace

void operator_load_library(std::string_view path) {
  // With no slash, dlopen would search the system's folders and not this one.
  const std::string file = c10::str(path.find('/') == std::string_view::npos ? "./" : "", path);
  if (loader_is_broken)
    throw Unsupported("an earlier library failed to register its operators; restart the process");
  check_whole(file);
  const CLocale locale;
  void* library = nullptr;
  try {
    // glibc declares that it never throws, and the compiler would drop the handler.
    void* (*volatile open_library)(const char*, int) = dlopen;
    library = open_library(file.c_str(), RTLD_NOW | RTLD_LOCAL);
  } catch (const std::exception&) {
    loader_is_broken = true;
    rethrow_for_file(path, "failed to register its operators, after which the process must be restarted: ");
  }
  if (library == nullptr) throw FileError(path, "cannot be loaded: ", dlerror());
}

std::vector<Ref<Value>> operator_call(std::string_view name, Values arguments,
                                      at::ArrayRef<std::string_view> keywords) {
  const CLocale locale;
  const size_t dot = name.find('.');
  const std::string stem(name.substr(0, dot));
  const std::string overload(dot == std::string_view::npos || name.ends_with(".default") ? ""
                                                                                         : name.substr(dot + 1));
  Choice choice(arguments, keywords);
  if (const auto named = c10::Dispatcher::singleton().findSchema({stem, overload})) choice.consider(*named);
  if (dot == std::string_view::npos && !choice.is_exact()) {
    const auto is_another = [&](const c10::OperatorName& other) {
      return other.name == stem && !other.overload_name.empty();
    };
    for (const c10::OperatorHandle& another : overloads_where(is_another)) choice.consider(another);
  }
  return choice.call(name);
}

std::tuple<std::vector<std::string>, std::vector<std::string>> operator_list(
    std::optional<std::string_view> prefix) {
  const CLocale locale;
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
