// Usage: gpu [FLAGS OF GOOGLE BENCHMARK] [cpu]
//
// What a launch costs, and a training step with and without a graph, for gpu.py.
#include <benchmark/benchmark.h>

#include <string_view>

#include "network.h"

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  const bool on_gpu = argc < 2 || std::string_view(argv[1]) != "cpu";
  const capi_options options{0, 0, {on_gpu ? CAPI_DEVICE_CUDA : CAPI_DEVICE_CPU, -1}, false, false};

  capi_stream side{};
  check(capi_stream_new(&options.device, false, &side));
  check(capi_mode_enter_stream(&side, nullptr));

  // The queued work must end within the time that is measured.
  const auto add = [&](const char* name, int count, auto call) {
    benchmark::RegisterBenchmark(name, [=](benchmark::State& state) {
      while (state.KeepRunningBatch(count)) {
        for (int i = 0; i < count; ++i) call();
        check(capi_stream_synchronize(&side));
      }
    })->UseRealTime();
  };

  const capi_m_tensor x = uniform({2, 2}, options);
  Variable().set(capi_m_add_tt, x, x);
  add("launch", 10'000, [&] { Variable().set(capi_m_add_tt, x, x); });

  const Network network(options);
  Variable loss;
  for (int i = 0; i < 3; ++i) network.step(loss);
  capi_m_cuda_graph graph = nullptr;
  if (on_gpu) {
    check(capi_m_cuda_graph_begin(&graph));
    network.step(loss);
    check(capi_m_cuda_graph_end(graph));
    add("replay", 100, [&] { check(capi_m_cuda_graph_replay(graph)); });
  }
  add("step", 100, [&] { network.step(loss); });  // last, since it replaces the tensors that the graph uses

  benchmark::RunSpecifiedBenchmarks();
}
