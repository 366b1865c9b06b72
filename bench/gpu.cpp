// What a launch costs, and a training step with and without a graph. With no GPU it prints nothing.
#include <ATen/core/Tensor.h>
#include <benchmark/benchmark.h>

#include "network.h"

namespace {

constexpr capi_options kOnGpu{0, 0, {CAPI_DEVICE_CUDA, -1}, false, false};

// The queued work must end within the time that is measured.
void add(const char* name, int count, auto call) {
  benchmark::RegisterBenchmark(name, [=](benchmark::State& state) {
    while (state.KeepRunningBatch(count)) {
      for (int i = 0; i < count; ++i) call();
      check(capi_cuda_synchronize(nullptr));
    }
  })->UseRealTime();
}

}  // namespace

int main(int argc, char** argv) {
  bool available = false;
  check(capi_cuda_is_available(&available));
  if (!available) return 0;

  capi_stream side{};
  int64_t mode = 0;
  check(capi_stream_new(&kOnGpu.device, false, &side));
  check(capi_mode_enter_stream(&side, &mode));

  const capi_m_tensor x = uniform({2, 2}, kOnGpu);
  capi_u_tensor raw = nullptr;
  check(capi_m_tensor_to_unmanaged(x, &raw));
  const at::Tensor same(
      at::TensorBase::wrap_tensor_impl(c10::intrusive_ptr<c10::TensorImpl, c10::UndefinedTensorImpl>::reclaim(
          reinterpret_cast<c10::TensorImpl*>(raw))));
  add("cpp", 10'000, [&] { same.add(same); });
  add("launch", 10'000, [&] { Variable().set(capi_m_add_tt, x, x); });

  const Network network(kOnGpu);
  Variable loss;
  for (int i = 0; i < 3; ++i) network.step(loss);
  capi_m_cuda_graph graph = nullptr;
  check(capi_m_cuda_graph_begin(&graph));
  network.step(loss);
  check(capi_m_cuda_graph_end(graph));
  add("replay", 100, [&] { check(capi_m_cuda_graph_replay(graph)); });
  add("step", 100, [&] { network.step(loss); });  // last, since it replaces the tensors that the graph uses

  benchmark::Initialize(&argc, argv);
  benchmark::RunSpecifiedBenchmarks();
}
