#include <benchmark/benchmark.h>
#include <sys/resource.h>

#include "workloads.h"

namespace {

double peak_bytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return static_cast<double>(usage.ru_maxrss) * 1024;
}

// The count of steps is fixed, so that two programs do the same work and end with the same number.
void add(const char* name, int64_t steps, Step (*prepare)()) {
  benchmark::RegisterBenchmark(name,
                               [=](benchmark::State& state) {
                                 const double loaded = peak_bytes();
                                 const Step step = prepare();
                                 int64_t turn = 0;
                                 double outcome = 0;
                                 while (turn < kWarmUpTurns) outcome += step(turn++);
                                 while (state.KeepRunning()) outcome += step(turn++);
                                 state.counters["outcome"] = outcome;
                                 // Taken now, since exit reads in over 100 MB more of LibTorch's CUDA libraries.
                                 state.counters["peak_bytes"] = peak_bytes() - loaded;
                               })
      ->Iterations(steps)
      ->UseRealTime();
}

}  // namespace

int main(int argc, char** argv) {
  add("convolutions", 8, [] { return convolutions([](int64_t /*turn*/) -> int64_t { return 64; }); });
  add("changing", 16, [] { return convolutions([](int64_t turn) { return 16 + (turn * 29 % 49); }); });
  add("pointwise", 10, pointwise);
  add("adam", 200, adam);
  benchmark::Initialize(&argc, argv);
  benchmark::RunSpecifiedBenchmarks();
}
