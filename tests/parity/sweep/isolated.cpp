#include "parity/sweep/isolated.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <stdexcept>

namespace {

constexpr unsigned kSecondsForACase = 60;

// Ends at the first difference, which may come of a damaged heap.
[[noreturn]] void be_child(size_t* current, CaseReport* reports, size_t count,
                           const std::function<void(size_t, CaseReport&)>& run_case) {
  const rlimit no_core_files{0, 0};
  setrlimit(RLIMIT_CORE, &no_core_files);
  const int nowhere = open("/dev/null", O_WRONLY);
  dup2(nowhere, STDOUT_FILENO);
  dup2(nowhere, STDERR_FILENO);
  for (; *current < count; ++*current) {
    alarm(kSecondsForACase);
    CaseReport& report = reports[*current] = {};
    try {
      run_case(*current, report);
    } catch (const std::exception& failure) {
      report.set(Verdict::Differs, std::string("the test itself failed: ") + failure.what());
    }
    if (report.verdict == Verdict::Differs) break;
  }
  _exit(0);
}

}  // namespace

void CaseReport::set(Verdict result, const std::string& text) {
  verdict = result;
  text.copy(detail, sizeof detail - 1);
}

std::vector<CaseReport> run_isolated(size_t count, const std::function<void(size_t, CaseReport&)>& run_case) {
  const size_t bytes = sizeof(size_t) + (count * sizeof(CaseReport));
  void* shared = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (shared == MAP_FAILED) throw std::runtime_error("no shared memory");
  auto* current = static_cast<size_t*>(shared);
  auto* reports = reinterpret_cast<CaseReport*>(current + 1);

  while (*current < count) {
    const size_t first = *current;
    std::fflush(nullptr);
    const pid_t child = fork();
    if (child == 0) be_child(current, reports, count, run_case);
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) != child) throw std::runtime_error("no child process");
    if (*current != first && *current < count && reports[*current].wrapper_called) {
      std::printf("case %zu failed after a wrapper was called, and is run again in a fresh process\n", *current);
    }
    if (*current != first) continue;

    CaseReport& report = reports[(*current)++];
    if (status != 0) {
      report.set(report.wrapper_called ? Verdict::Differs : Verdict::LibTorchCrashed,
                 "the process ended with status " + std::to_string(status));
    }
  }
  std::vector<CaseReport> result(reports, reports + count);
  munmap(shared, bytes);
  return result;
}
