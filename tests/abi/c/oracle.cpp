#include "oracle.h"

#include <ATen/ATen.h>
#include <ATen/CPUGeneratorImpl.h>

#include <functional>
#include <map>

namespace {

#define EXPRESSION(...) {#__VA_ARGS__, [=] { return __VA_ARGS__; }}

at::Tensor gradient_of_squares(const at::Tensor& input) {
  const at::Tensor leaf = input.clone().requires_grad_();
  (leaf * leaf).sum().backward();
  return leaf.grad();
}

at::Tensor evaluate(const std::string& expression) {
  const auto seeded = [](uint64_t seed) { return at::detail::createCPUGenerator(seed); };
  const at::Tensor a = at::randn({3, 4}, seeded(1), at::kDouble);
  const at::Tensor b = at::randn({3, 4}, seeded(2), at::kDouble);
  const std::map<std::string, std::function<at::Tensor()>> expressions = {
      EXPRESSION(at::alias(a)),
      EXPRESSION(at::alias(b)),
      EXPRESSION(a + b),
      EXPRESSION(a.add(b, 2.5)),
      EXPRESSION(a * b),
      EXPRESSION(a.mm(b.t())),
      EXPRESSION(a.mm(b)),
      EXPRESSION(std::get<0>(a.sort(0, true))),
      EXPRESSION(std::get<1>(a.sort(0, true))),
      EXPRESSION(a + 7),
      EXPRESSION(b + 7),
      EXPRESSION(at::cat({a, b}, 1)),
      EXPRESSION(a.sum()),
      EXPRESSION(a.sum(1, true)),
      EXPRESSION(a.clamp_max(0.25)),
      EXPRESSION(at::gelu(a, "tanh")),
      EXPRESSION(a.slice(1, 1, std::nullopt, 2)),
      EXPRESSION(a[2]),
      EXPRESSION(at::conv1d(a, b.view({2, 3, 2}))),
      EXPRESSION(at::rand({5}, seeded(9), at::kDouble)),
      EXPRESSION(at::arange(5)),
      EXPRESSION(gradient_of_squares(a))};
  return expressions.at(expression)();
}

}  // namespace

oracle_tensor oracle_evaluate(const char* expression) {
  const at::Tensor tensor = evaluate(expression).to(at::kDouble).contiguous();
  oracle_tensor result{tensor.dim(), {}, tensor.numel(), {}};
  std::ranges::copy(tensor.sizes(), result.sizes);
  std::copy_n(tensor.data_ptr<double>(), tensor.numel(), result.values);
  return result;
}

const char* oracle_error(const char* expression) {
  static std::string message;
  try {
    evaluate(expression);
    message = "LibTorch raised no error";
  } catch (const c10::Error& error) {
    message = error.what_without_backtrace();
  }
  return message.c_str();
}
