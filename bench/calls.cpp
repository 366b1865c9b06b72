// What a call costs, beside the same call from C++. table.py takes the ratios.
#include <ATen/ATen.h>
#include <benchmark/benchmark.h>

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

void add_cpp(benchmark::State& state) {
  const at::Tensor& x = small();
  while (state.KeepRunning()) at::add(x, x);
}

template <class Layer>
void add(benchmark::State& state) {
  const auto x = small_handle<Layer>();
  while (state.KeepRunning()) {
    typename Layer::Tensor sum = nullptr;
    check(API(add_tt)(x, x, &sum));
    API(release)(sum);
  }
}

void sort_cpp(benchmark::State& state) {
  const at::Tensor& x = small();
  while (state.KeepRunning()) at::sort(x, 0, true);
}

template <class Layer>
void sort(benchmark::State& state) {
  const auto x = small_handle<Layer>();
  while (state.KeepRunning()) {
    typename Layer::Tensor results[2] = {};
    check(API(sort_tlb)(x, 0, true, &results[0], &results[1]));
    API(release_array)(results, 2);
  }
}

void cat_cpp(benchmark::State& state) {
  const at::TensorList list = many();
  while (state.KeepRunning()) at::cat(list);
}

template <class Layer>
void cat(benchmark::State& state) {
  const auto* const list = many_handles<Layer>();
  while (state.KeepRunning()) {
    typename Layer::Tensor joined = nullptr;
    check(API(cat_l)(list, kListLength, &joined));
    API(release)(joined);
  }
}

void foreach_cpp(benchmark::State& state) {
  const at::TensorList list = many();
  while (state.KeepRunning()) at::_foreach_add(list, 1);
}

template <class Layer>
void foreach_add(benchmark::State& state) {
  const auto* const list = many_handles<Layer>();
  while (state.KeepRunning()) {
    typename Layer::Tensor* sums = nullptr;
    int64_t count = 0;
    check(API(_foreach_add_ls)(list, kListLength, &kOne, &sums, &count));
    API(release_array)(sums, count);
    capi_free(static_cast<void*>(sums));
  }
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
  using benchmark::RegisterBenchmark;
  RegisterBenchmark("add/cpp", add_cpp)->Threads(1)->Threads(2)->UseRealTime();
  RegisterBenchmark("add/unmanaged", add<Unmanaged>)->Threads(1)->UseRealTime();
  RegisterBenchmark("add/managed", add<Managed>)->Threads(1)->Threads(2)->UseRealTime();
  RegisterBenchmark("sort/cpp", sort_cpp);
  RegisterBenchmark("sort/unmanaged", sort<Unmanaged>);
  RegisterBenchmark("sort/managed", sort<Managed>);
  RegisterBenchmark("cat/cpp", cat_cpp);
  RegisterBenchmark("cat/unmanaged", cat<Unmanaged>);
  RegisterBenchmark("cat/managed", cat<Managed>);
  RegisterBenchmark("foreach/cpp", foreach_cpp);
  RegisterBenchmark("foreach/unmanaged", foreach_add<Unmanaged>);
  RegisterBenchmark("foreach/managed", foreach_add<Managed>);
  RegisterBenchmark("live", create_and_release)->Arg(1000)->Arg(10'000'000)->Iterations(200'000);
  benchmark::Initialize(&argc, argv);
  benchmark::RunSpecifiedBenchmarks();
}
