// Runs cases in child processes, because some inputs crash LibTorch itself.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

enum class Verdict : uint8_t {
  NotRun,
  Equal,            // LibTorch and both layers gave the same values
  SameError,        // all three refused, in the same words or by a precondition
  Checked,          // LibTorch gave a result, but a precondition refused
  LibTorchCrashed,  // before any wrapper was called
  Differs,
};

struct CaseReport {
  Verdict verdict = Verdict::NotRun;
  bool wrapper_called = false;  // the case sets this, so that a crash is laid at the right door
  char detail[160] = {};

  void set(Verdict result, const std::string& text = "");
};

// One child runs case after case. LibTorch may have damaged its heap on an earlier one, so a crash or a difference
// counts only if a child that has run nothing else shows it too.
std::vector<CaseReport> run_isolated(size_t count, const std::function<void(size_t, CaseReport&)>& run_case);
