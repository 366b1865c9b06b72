// crash_sweep: no public operator may crash or hang, whichever one of its arguments is bad.
#include <ATen/Parallel.h>
#include <fnmatch.h>

#include <CLI/CLI.hpp>

#include "parity/crashes/overload_sweep.h"
#include "parity/crashes/valid_calls.h"

namespace {

// Such as __and__, which Python calls for an operator sign.
bool is_public(const std::string& name) { return !name.starts_with('_') || name.ends_with("__"); }

int run(int argc, char** argv) {
  std::string recorded;
  std::vector<std::string> patterns = {"*"};
  std::pair<size_t, size_t> part = {1, 1};
  bool audit = false;
  CLI::App app("Spoils each argument of each public operator, and lists the calls that crash or hang.");
  app.add_option("operators", patterns, "Shell patterns for the operators to try");
  app.add_option("--recorded", recorded, "More calls to start from, as record_calls.py writes them");
  app.add_option("--part", part, "With 1 2, the first of two parts that can run side by side");
  app.add_flag("--audit", audit, "Also list the calls that a check refuses but LibTorch accepts");
  CLI11_PARSE(app, argc, argv);

  at::set_num_threads(1);
  if (!recorded.empty()) load_recorded_calls(recorded);
  Tally tally;
  size_t place = 0;
  for (const nlohmann::json* function : full_functions()) {
    const std::string name = function->at("operator").get<std::string>().substr(6);
    const auto matches = [&](const std::string& pattern) { return fnmatch(pattern.c_str(), name.c_str(), 0) == 0; };
    if (!is_public(name) || std::ranges::none_of(patterns, matches)) continue;
    if (place++ % part.second == part.first - 1) sweep_overload(*function, audit, tally);
  }
  std::printf(
      "%ld overloads, %ld of them with no valid call; %ld calls, %ld of them refused by a check; %ld faults\n",
      tally.overloads, tally.without_valid_call, tally.calls, tally.refused, tally.faults);
  return tally.faults == 0 && tally.calls > 0 ? 0 : 1;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    return run(argc, argv);
  } catch (const std::exception& failure) {
    std::fprintf(stderr, "crash_sweep: error: %s\n", failure.what());
    return 2;
  }
}
