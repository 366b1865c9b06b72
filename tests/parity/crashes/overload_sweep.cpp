#include "parity/crashes/overload_sweep.h"

#include <ATen/ATen.h>
#include <ATen/EmptyTensor.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstring>
#include <map>
#include <set>

#include "parity/crashes/guard_pages.h"
#include "parity/crashes/spoilers.h"
#include "parity/crashes/valid_calls.h"
#include "parity/sweep/ffi_call.h"
#include "parity/sweep/notation.h"

namespace {

constexpr time_t kCpuSecondsForACall = 3;
constexpr unsigned kSecondsForACall = 60;
constexpr rlim_t kMostMemory = rlim_t{2} << 30U;
constexpr size_t kMostCandidates = 4096;
// Of each origin, recipes or PyTorch's tests.
constexpr int kMostCallsSpoiled = 10;
// After that many, the sweep leaves an argument alone, since each costs a process or a time limit.
constexpr int kMostFaultsOfAnArgument = 6;
constexpr int kMostAuditsOfAnArgument = 40;
constexpr size_t kMostArguments = 64;

enum class Stage : uint8_t { Preparing, Calling, Auditing };

// In memory that the parent shares, so that a new child can go on where the last one died.
struct Progress {
  size_t next = 0;  // the number of the case that is running
  bool finished = false;
  bool has_valid_call = false;
  Stage stage = Stage::Preparing;
  size_t argument = 0;      // the spoiled one, plus 1
  bool describing = false;  // the child only writes down case `next`
  std::array<char, 2048> description{};
  std::array<bool, kMostCandidates> is_valid{};
  std::array<int, kMostArguments> faults{};
  std::array<int, kMostArguments> audit_crashes{};
  Tally tally;
};

bool overruns(const c10::IValue& value) {
  if (value.isList()) return std::ranges::any_of(value.toListRef(), overruns);
  if (!value.isTensor()) return false;
  const at::Tensor& tensor = value.toTensor();
  if (!tensor.defined() || !tensor.has_storage() || tensor.is_nested() || !tensor.is_cpu()) return false;
  if (tensor.layout() != at::kStrided || tensor._is_zerotensor()) return false;
  if (std::ranges::any_of(tensor.sizes(), [](int64_t size) { return size < 0; })) return true;
  try {
    return at::detail::computeStorageNbytes(tensor.sizes(), tensor.strides(), tensor.itemsize(),
                                            tensor.storage_offset()) > tensor.storage().nbytes();
  } catch (const c10::Error&) {
    return true;
  }
}

class Child {
 public:
  Child(const nlohmann::json& function, bool audit, Progress& progress)
      : function_(function), overload_(overload_of(function)), audit_(audit), progress_(progress) {}

  void run() {
    const std::vector<Candidate> candidates = candidates_for(function_, overload_);
    const size_t count = std::min(candidates.size(), kMostCandidates);
    for (size_t i = 0; i < count; ++i) {
      if (!begin_case(0, GuardedEnd::High)) continue;
      const int32_t outcome = try_call(candidates[i].name, [&] { return fresh(candidates[i].make()); });
      progress_.is_valid.at(i) = outcome == 0;
      progress_.has_valid_call |= outcome == 0;
      if (outcome == CAPI_ERROR_INVALID_ARGUMENT && candidates[i].from_pytorch) _exit(kRefusedValidCall);
    }
    std::set<std::string> kinds;
    std::map<std::pair<bool, bool>, int> spoiled;
    for (size_t i = 0; i < count; ++i) {
      if (!progress_.is_valid.at(i)) continue;
      const Values params = candidates[i].make();
      const std::string kind = kind_of_call(params, overload_);
      // Empty tensors return early from most kernels, and a layout of its own has kernels of its own.
      const bool is_special = std::ranges::any_of(params, [](const c10::IValue& value) {
        return value.isTensor() && (value.toTensor().layout() != at::kStrided || value.toTensor().is_quantized());
      });
      if (kind.find("empty") != std::string::npos) continue;
      if (kinds.insert(kind).second && spoiled[{candidates[i].from_pytorch, is_special}]++ < kMostCallsSpoiled)
        spoil(params);
    }
    progress_.finished = true;
  }

  static constexpr int kBadResult = 100;
  static constexpr int kRefusedValidCall = 101;

 private:
  static Values fresh(Values params) {
    std::ranges::transform(params, params.begin(), fresh_copy);
    return params;
  }

  void spoil(const Values& valid) {
    for (size_t i = 0; i < valid.size(); ++i) {
      for (const Spoiler& spoiler : spoilers_of(valid[i], overload_.slots[i])) {
        // A negative number is likely to reach below a block.
        if (!begin_case(i + 1, spoiler.name.starts_with('-') ? GuardedEnd::Low : GuardedEnd::High)) continue;
        try_call(overload_.slots[i].name + ": " + spoiler.name, [&] {
          Values params = fresh(valid);
          params[i] = spoiler.make();
          return params;
        });
      }
    }
  }

  // False for a case that an earlier child has run.
  bool begin_case(size_t argument, GuardedEnd end) {
    if (cases_++ < progress_.next) return false;
    progress_.next = cases_ - 1;
    progress_.argument = argument;
    progress_.stage = Stage::Preparing;
    if (!progress_.describing && progress_.faults.at(argument) >= kMostFaultsOfAnArgument) return false;
    const itimerval limit{{0, 0}, {kCpuSecondsForACall, 0}};
    setitimer(ITIMER_PROF, &limit, nullptr);
    alarm(kSecondsForACall);
    use_guard_pages(end);
    return true;
  }

  std::string describe(const std::string& name, const Values& params) const {
    std::string text = c10::str("(", name, ")");
    for (size_t i = 0; i < params.size(); ++i)
      text += c10::str(" ", overload_.slots[i].name, "=", show_value(params[i], overload_.slots[i]));
    return text;
  }

  // Gives the kind of error, or 0.
  int32_t try_call(const std::string& name, const std::function<Values()>& make) {
    Values params;
    try {
      params = make();
    } catch (const std::exception&) {
      return -1;
    }
    if (progress_.describing) {
      describe(name, params).copy(progress_.description.data(), progress_.description.size() - 1);
      _exit(0);
    }
    ++progress_.tally.calls;
    progress_.stage = Stage::Calling;
    FfiCall call(function_, "unmanaged", params);
    const Outcome outcome = call.run();
    if (outcome.kind == 0 && std::ranges::any_of(call.take_results(), overruns)) _exit(kBadResult);
    if (outcome.kind != CAPI_ERROR_INVALID_ARGUMENT) return outcome.kind;
    ++progress_.tally.refused;
    if (audit_ && progress_.audit_crashes.at(progress_.argument) < kMostAuditsOfAnArgument)
      audit(name, make(), outcome);
    return outcome.kind;
  }

  void audit(const std::string& name, Values params, const Outcome& refusal) {
    progress_.stage = Stage::Auditing;
    const std::string call = describe(name, params);
    try {
      Values stack = overload_.stack_for(std::exchange(params, {}));
      overload_.handle.callBoxed(stack);
      if (std::ranges::any_of(stack, overruns)) return;
    } catch (const std::exception&) {
      return;
    }
    std::printf("%s: only LibTorch accepts %s\n    %s\n", name_of(function_).c_str(), call.c_str(),
                refusal.message.c_str());
    std::fflush(stdout);
  }

 public:
  static std::string name_of(const nlohmann::json& function) {
    return c10::toString(overload_of(function).handle.operator_name()).substr(6);
  }

 private:
  const nlohmann::json& function_;
  const Overload overload_;
  bool audit_;
  Progress& progress_;
  size_t cases_ = 0;
};

// Gives its status.
int run_child(const nlohmann::json& function, bool audit, Progress& progress) {
  std::fflush(stdout);
  const pid_t child = fork();
  if (child == 0) {
    const rlimit no_core_files{0, 0};
    const rlimit memory{kMostMemory, kMostMemory};
    setrlimit(RLIMIT_CORE, &no_core_files);
    setrlimit(RLIMIT_DATA, &memory);
    // Kernels write to both, and our own lines go to a copy.
    stdout = fdopen(dup(STDOUT_FILENO), "w");
    const int nowhere = open("/dev/null", O_WRONLY);
    dup2(nowhere, STDOUT_FILENO);
    dup2(nowhere, STDERR_FILENO);
    use_guard_pages(GuardedEnd::High);
    Child(function, audit, progress).run();
    _exit(0);
  }
  int status = 0;
  TORCH_CHECK(child > 0 && waitpid(child, &status, 0) == child, "no child process");
  return status;
}

std::string in_words(int status) {
  if (WIFSIGNALED(status)) {
    return WTERMSIG(status) == SIGPROF || WTERMSIG(status) == SIGALRM
               ? "hangs"
               : std::string("SIG") + sigabbrev_np(WTERMSIG(status));
  }
  if (WEXITSTATUS(status) == Child::kBadResult) return "gives a tensor that reaches beyond its storage";
  return WEXITSTATUS(status) == Child::kRefusedValidCall ? "refuses a call of PyTorch's own" : "exits";
}

}  // namespace

void sweep_overload(const nlohmann::json& function, bool audit, Tally& tally) {
  void* const shared = mmap(nullptr, sizeof(Progress), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  TORCH_CHECK(shared != MAP_FAILED, "no shared memory");
  Progress& progress = *new (shared) Progress;
  const std::string name = Child::name_of(function);
  for (int status = run_child(function, audit, progress); !progress.finished;
       status = run_child(function, audit, progress)) {
    const size_t failed = progress.next;
    const size_t argument = progress.argument;
    if (progress.stage == Stage::Auditing) {
      progress.audit_crashes.at(argument) += in_words(status) == "hangs" ? kMostAuditsOfAnArgument : 1;
    } else {
      const bool in_call = progress.stage == Stage::Calling;
      progress.description = {};
      progress.describing = true;
      run_child(function, audit, progress);
      progress.describing = false;
      std::printf("%s: %s%s %s\n", name.c_str(), in_words(status).c_str(),
                  in_call ? "" : " in making the arguments", progress.description.data());
      progress.faults.at(argument) += in_words(status) == "hangs" ? kMostFaultsOfAnArgument / 2 : 1;
      ++tally.faults;
    }
    progress.next = failed + 1;
    if (progress.faults.at(argument) > 2 * kMostFaultsOfAnArgument) break;  // it dies between the cases
  }
  if (!progress.has_valid_call) std::printf("%s: no valid call to start from\n", name.c_str());
  ++tally.overloads;
  tally.without_valid_call += progress.has_valid_call ? 0 : 1;
  tally.calls += progress.tally.calls;
  tally.refused += progress.tally.refused;
  munmap(shared, sizeof(Progress));
}
