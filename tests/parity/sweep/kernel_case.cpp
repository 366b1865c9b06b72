#include "parity/sweep/kernel_case.h"

#include <ATen/ATen.h>
#include <ATen/Parallel.h>
#include <c10/core/CPUAllocator.h>
#include <capi/device.h>
#include <unistd.h>

#include <cstring>
#include <map>

#include "parity/sweep/distinct_values.h"
#include "parity/sweep/ffi_call.h"
#include "support/compare.h"
#include "support/places.h"

namespace {

// Kernels leave parts of some results unset, and on made-up inputs they stray a little beyond a block. With every
// block zeroed and padded, two runs agree all the same.
class ZeroingAllocator final : public c10::Allocator {
 public:
  c10::DataPtr allocate(size_t bytes) override {
    TORCH_CHECK(bytes < (size_t{1} << 26U), "too large for a test");
    const size_t padded = ((bytes + 63) / 64 * 64) + (2 * kPadding);
    auto* block = static_cast<char*>(std::memset(std::aligned_alloc(64, padded), 0, padded));
    return {block + kPadding, block + kPadding, release, at::kCPU};
  }
  c10::DeleterFnPtr raw_deleter() const override { return release; }
  void copy_data(void* to, const void* from, size_t bytes) const override { default_copy_data(to, from, bytes); }

 private:
  static constexpr size_t kPadding = 512;
  static void release(void* data) { std::free(static_cast<char*>(data) - kPadding); }
};

void prepare_process() {
  static ZeroingAllocator allocator;
  if (c10::GetCPUAllocator() == &allocator) return;
  c10::SetCPUAllocator(&allocator, UINT8_MAX);
  at::set_num_threads(1);
}

// Made-up inputs can ask for any amount, and other tests are running on the same GPU.
void limit_gpu_memory() {
  constexpr double kMostBytes = 1 << 29;
  int64_t total = 0;
  capi_error_release(capi_cuda_memory_info(nullptr, nullptr, &total));
  capi_error_release(capi_cuda_memory_set_fraction(nullptr, kMostBytes / static_cast<double>(total)));
}

void seed(uint64_t value, at::Device device) {
  at::Generator(at::globalContext().defaultGenerator(at::kCPU)).set_current_seed(value);
  if (device.is_cuda()) at::Generator(at::globalContext().defaultGenerator(device)).set_current_seed(value);
}

// A kernel that faults spoils the GPU for the whole process, so that counts as a crash.
void finish_kernels(at::Device device) {
  try {
    if (device.is_cuda()) at::detail::getCUDAHooks().deviceSynchronize(device.index());
  } catch (const c10::Error&) {
    _exit(1);
  }
}

std::string first_line(const std::string& message) { return message.substr(0, message.find('\n')); }

// What the overload without `out` arguments gives, as the model for them; nothing if there is none, or it fails.
Values model_outputs(const Overload& overload, const Values& stack) {
  static const auto by_name = [] {
    std::multimap<std::string, c10::OperatorName> names;
    for (const auto& name : c10::Dispatcher::singleton().getAllOpNames()) names.emplace(name.name, name);
    return names;
  }();
  const auto& mine = overload.schema().arguments();
  const auto inputs = std::ranges::count(overload.slots, false, &Slot::is_out);
  for (const char* suffix : {"", "_functional"}) {
    const auto [first, last] = by_name.equal_range(overload.schema().name() + suffix);
    for (auto entry = first; entry != last; ++entry) {
      const auto sibling = c10::Dispatcher::singleton().findSchema(entry->second);
      if (!sibling || sibling->schema().is_mutable()) continue;
      Values arguments;
      int64_t shared = 0;
      for (const c10::Argument& argument : sibling->schema().arguments()) {
        const auto twin = std::ranges::find_if(mine, [&](const c10::Argument& other) {
          return other.name() == argument.name() && *other.type() == *argument.type();
        });
        shared += twin != mine.end() ? 1 : 0;
        arguments.push_back(twin != mine.end() ? stack[twin - mine.begin()]
                                               : argument.default_value().value_or(c10::IValue()));
      }
      if (shared != inputs) continue;
      try {
        sibling->callBoxed(arguments);
        return arguments;
      } catch (const std::exception&) {
        continue;
      }
    }
  }
  return {};
}

testing::AssertionResult same_value(const c10::IValue& actual, const c10::IValue& expected) {
  const auto is_absent = [](const c10::IValue& value) {
    return value.isNone() || (value.isTensor() && !value.toTensor().defined());
  };
  if (actual.isTensor() && expected.isTensor()) return same(actual.toTensor(), expected.toTensor());
  if (actual.isTensorList() && expected.isTensorList())
    return same(actual.toTensorVector(), expected.toTensorVector());
  if (actual.isGenerator()) return same(actual.toGenerator().get_state(), expected.toGenerator().get_state());
  if (is_absent(actual) && is_absent(expected)) return testing::AssertionSuccess();
  if (identical(actual, expected)) return testing::AssertionSuccess();
  return testing::AssertionFailure() << actual.tagKind() << " differs from the expected " << expected.tagKind();
}

struct Run {
  Values params;
  Values results;
  std::optional<std::string> error;
};

std::string compare(const Overload& overload, const Run& actual, const Run& expected) {
  // That message goes on to give the free memory, which other processes change.
  const auto gpu_is_full = [](const Run& run) { return run.error.value_or("").starts_with("CUDA out of memory"); };
  if (actual.error != expected.error && !(gpu_is_full(actual) && gpu_is_full(expected))) {
    return "'" + actual.error.value_or("success").substr(0, 70) + "' instead of '" +
           expected.error.value_or("success") + "'";
  }
  if (actual.error || rehearsal() == "stand-in") return {};  // on which no kernel writes a value
  for (size_t i = 0; i < expected.results.size(); ++i) {
    if (const auto result = same_value(actual.results.at(i), expected.results[i]); !result) {
      return c10::str("result ", i, ": ", result.message());
    }
  }
  for (size_t i = 0; i < expected.params.size(); ++i) {
    const Slot& slot = overload.slots[i];
    if (slot.type != "tensor" && slot.type != "tensor_list" && slot.type != "generator") continue;
    if (const auto result = same_value(actual.params[i], expected.params[i]); !result) {
      return c10::str("argument '", slot.name, "' afterwards: ", result.message());
    }
  }
  return {};
}

void run_in_libtorch(const Overload& overload, Run& run) {
  try {
    run.results = overload.stack_for(run.params);
    overload.handle.callBoxed(run.results);
  } catch (const c10::Error& failure) {
    run.error = first_line(failure.c10::Error::what_without_backtrace());
  } catch (const std::exception& failure) {
    run.error = first_line(failure.what());
  }
}

}  // namespace

void run_kernel_case(const nlohmann::json& function, const Recipe& recipe, CaseReport& report) {
  prepare_process();
  // On a GPU this orders the sums, and fills new memory, so that two runs agree.
  if (recipe.device.is_cuda()) at::globalContext().setDeterministicAlgorithms(true, /*warn_only=*/true);
  if (recipe.device.is_cuda()) limit_gpu_memory();
  const Overload overload = overload_of(function);
  Values outputs;
  const auto fresh_inputs = [&] {
    seed(1, recipe.device);
    Values params = make_inputs(function, overload, recipe, outputs);
    seed(2, recipe.device);
    return params;
  };

  Run expected;
  try {
    if (std::ranges::any_of(overload.slots, &Slot::is_out))
      outputs = model_outputs(overload, overload.stack_for(fresh_inputs()));
    expected.params = fresh_inputs();
  } catch (const c10::Error& failure) {
    finish_kernels(recipe.device);
    report.set(Verdict::NotRun, failure.msg());  // there is no such input, as with a named sparse tensor
    return;
  }
  run_in_libtorch(overload, expected);
  finish_kernels(recipe.device);
  // Made-up inputs can give a tensor that LibTorch itself cannot read, such as a sparse one with bad indices.
  try {
    compare(overload, expected, expected);
  } catch (const c10::Error& failure) {
    finish_kernels(recipe.device);
    report.set(Verdict::NotRun, failure.msg());
    return;
  }

  report.wrapper_called = true;
  for (const char* layer : kLayerNames) {
    Run actual{fresh_inputs(), {}, {}};
    FfiCall call(function, layer, actual.params);
    const Outcome outcome = call.run();
    if (outcome.kind == CAPI_ERROR_INVALID_ARGUMENT) {
      report.set(expected.error ? Verdict::SameError : Verdict::Checked, outcome.message);
      return;
    }
    if (outcome.kind == 0) actual.results = call.take_results();
    if (outcome.kind != 0) actual.error = first_line(outcome.message);
    if (const std::string fault = compare(overload, actual, expected); !fault.empty()) {
      // Some GPU kernels have no deterministic form.
      for (int rerun = 0; recipe.device.is_cuda() && rerun < 3; ++rerun) {
        Run again{fresh_inputs(), {}, {}};
        run_in_libtorch(overload, again);
        if (compare(overload, again, expected).empty()) continue;
        report.set(Verdict::NotRun, "LibTorch disagrees with itself");
        return;
      }
      report.set(Verdict::Differs, c10::str(layer, ": ", fault));
      return;
    }
  }
  if (capi_m_live_handles() != 0) {
    report.set(Verdict::Differs, "a managed handle was leaked");
    return;
  }
  report.set(expected.error ? Verdict::SameError : Verdict::Equal, expected.error.value_or(""));
}
