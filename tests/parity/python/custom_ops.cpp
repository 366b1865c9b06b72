// A library of operators, as a user would write one.
#include <ATen/core/Tensor.h>
#include <torch/library.h>

namespace {

at::Tensor scale(const at::Tensor& x, double factor) { return x.mul(factor); }

std::tuple<std::vector<at::Tensor>, int64_t> pick(const at::Tensor& x, at::IntArrayRef rows,
                                                  const std::optional<at::Tensor>& bias) {
  std::vector<at::Tensor> picked;
  for (const int64_t row : rows) picked.push_back(bias ? x[row].add(*bias) : x[row]);
  return {picked, std::ssize(picked)};
}

at::Tensor bump(const at::Tensor& x, const at::Tensor& counter) { return x.add(counter.add_(1)); }

}  // namespace

TORCH_LIBRARY(capi_test, library) {
  library.def("scale(Tensor x, float factor=2.0) -> Tensor", scale);
  library.def("kind.int(int number) -> str", [](int64_t) { return std::string("int"); });
  library.def("kind.float(float number) -> str", [](double) { return std::string("float"); });
  library.def("pick(Tensor x, int[] rows, *, Tensor? bias=None) -> (Tensor[], int)", pick);
  library.def("bump(Tensor x, Tensor(a!) counter) -> Tensor",
              torch::dispatch(c10::DispatchKey::CompositeExplicitAutograd, bump));
}
