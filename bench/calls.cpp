// What a call costs, beside the same call from C++. table.py takes the ratios.
#include <ATen/core/Tensor.h>
#include <ATen/ops/_foreach_add.h>
#include <ATen/ops/add.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/rand.h>
#include <ATen/ops/sort.h>
#include <benchmark/benchmark.h>
#include <c10/core/CPUAllocator.h>

#include <algorithm>
#include <chrono>
#include <vector>

#include "layers.h"

namespace {

constexpr int64_t kListLength = 100;
constexpr capi_scalar kOne{CAPI_SCALAR_INT, 1, 0, 0};

// Every variant, and every thread, works on these same tensors.
const at::Tensor& small() {
  static const at::Tensor tensor = at::rand({2, 2});
  return tensor;
}

const std::vector<at::Tensor>& many() {
  static const std::vector<at::Tensor> tensors = [] {
    std::vector<at::Tensor> made(kListLength);
    for (at::Tensor& tensor : made) tensor = at::rand({2, 2});
    return made;
  }();
  return tensors;
}

template <class Layer>
typename Layer::Tensor handle_to(const at::Tensor& tensor) {
  typename Layer::Tensor handle = nullptr;
  check(API(tensor_from_unmanaged)(reinterpret_cast<capi_u_tensor>(tensor.unsafeGetTensorImpl()), &handle));
  return handle;
}

template <class Layer>
typename Layer::Tensor small_handle() {
  static const auto handle = handle_to<Layer>(small());
  return handle;
}

template <class Layer>
const typename Layer::Tensor* many_handles() {
  static const auto handles = [] {
    std::vector<typename Layer::Tensor> made;
    made.reserve(kListLength);
    for (const at::Tensor& tensor : many()) made.push_back(handle_to<Layer>(tensor));
    return made;
  }();
  return handles.data();
}

// Each gives one call and the release of its results.
auto add_cpp() {
  return [&x = small()] { at::add(x, x); };
}

template <class Layer>
auto add() {
  return [x = small_handle<Layer>()] {
    typename Layer::Tensor sum = nullptr;
    check(API(add_tt)(x, x, &sum));
    API(release)(sum);
  };
}

auto sort_cpp() {
  return [&x = small()] { at::sort(x, 0, true); };
}

template <class Layer>
auto sort() {
  return [x = small_handle<Layer>()] {
    typename Layer::Tensor results[2] = {};
    check(API(sort_tlb)(x, 0, true, &results[0], &results[1]));
    API(release_array)(results, 2);
  };
}

auto cat_cpp() {
  return [list = at::TensorList(many())] { at::cat(list); };
}

template <class Layer>
auto cat() {
  return [list = many_handles<Layer>()] {
    typename Layer::Tensor joined = nullptr;
    check(API(cat_l)(list, kListLength, &joined));
    API(release)(joined);
  };
}

auto foreach_cpp() {
  return [list = at::TensorList(many())] { at::_foreach_add(list, 1); };
}

template <class Layer>
auto foreach_add() {
  return [list = many_handles<Layer>()] {
    typename Layer::Tensor* sums = nullptr;
    int64_t count = 0;
    check(API(_foreach_add_ls)(list, kListLength, &kOne, &sums, &count));
    API(release_array)(sums, count);
    capi_free(static_cast<void*>(sums));
  };
}

// Most baselines run on LibTorch's own allocator.
void choose_allocator(bool stock) {
  static c10::Allocator* const ours = c10::GetCPUAllocator();
  c10::SetCPUAllocator(stock ? c10::GetDefaultCPUAllocator() : ours);
}

double median(std::vector<double>& values) {
  std::ranges::sort(values);
  return values.at(values.size() / 2);
}

// A shared machine's speed drifts by more than a wrapper costs. So the two take turns in bursts of well under a
// millisecond, and the figure is the median over the pairs.
void compare(const std::string& name, int burst, auto theirs, auto ours, bool stock_baseline = true) {
  const auto nanoseconds = [burst](auto call) {
    const auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < burst; ++i) call();
    return std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count() / burst;
  };
  benchmark::RegisterBenchmark(name.c_str(), [=](benchmark::State& state) {
    std::vector<double> baselines;
    std::vector<double> ratios;
    while (state.KeepRunning()) {
      choose_allocator(stock_baseline);
      baselines.push_back(nanoseconds(theirs));
      choose_allocator(false);
      ratios.push_back(nanoseconds(ours) / baselines.back());
    }
    state.counters["baseline"] = median(baselines);
    state.counters["ratio"] = median(ratios);
  })->Iterations(100);
}

template <class Layer>
void compare_all(const std::string& layer) {
  compare("add/" + layer, 300, add_cpp(), add<Layer>());
  compare("same_allocator/" + layer, 300, add_cpp(), add<Layer>(), /*stock_baseline=*/false);
  compare("sort/" + layer, 60, sort_cpp(), sort<Layer>());
  compare("cat/" + layer, 30, cat_cpp(), cat<Layer>());
  compare("foreach/" + layer, 2, foreach_cpp(), foreach_add<Layer>());
}

void on_threads(const char* name, bool stock, auto call) {
  const auto run = [=](benchmark::State& state) {
    if (state.thread_index() == 0) choose_allocator(stock);
    while (state.KeepRunning()) call();
    if (state.thread_index() == 0) choose_allocator(false);
  };
  benchmark::RegisterBenchmark(name, run)->Threads(1)->Threads(2)->UseRealTime();
}

void create_and_release(benchmark::State& state) {
  std::vector<capi_m_tensor> live(state.range(0));
  for (capi_m_tensor& handle : live) handle = handle_to<Managed>(small());
  const int64_t sizes[] = {2, 2};
  while (state.KeepRunning()) {
    capi_m_tensor made = nullptr;
    check(capi_m_empty_l(sizes, 2, &made));
    capi_m_release(made);
  }
  capi_m_release_array(live.data(), std::ssize(live));
}

}  // namespace

int main(int argc, char** argv) {
  compare_all<Unmanaged>("unmanaged");
  compare_all<Managed>("managed");
  on_threads("threads/cpp", true, add_cpp());
  on_threads("threads/managed", false, add<Managed>());
  benchmark::RegisterBenchmark("live", create_and_release)->Arg(1000)->Arg(10'000'000)->Iterations(200'000);
  benchmark::Initialize(&argc, argv);
  benchmark::RunSpecifiedBenchmarks();
}
