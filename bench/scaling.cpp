// Ten times the work should take about ten times as long.
#include <algorithm>
#include <chrono>
#include <functional>
#include <ranges>
#include <vector>

#include "measure.h"

namespace {

// Each sets up that much work, and gives the part of it to time.
using Work = std::function<void()>;

Work add_groups(int count) {
  std::vector<capi_m_tensor> params(count + 1);
  std::ranges::generate(params, small_matrix);
  capi_m_optimizer optimizer = nullptr;
  check(capi_m_optimizer_new_sgd(&params.back(), 1, 0.1, 0, 0, 0, false, &optimizer));
  return [=] {
    for (int i = 0; i < count; ++i) check(capi_m_optimizer_add_group(optimizer, &params[i], 1, nullptr));
  };
}

Work sparse_step(int count) {
  std::vector<capi_m_tensor> params(count);
  for (capi_m_tensor& param : params) {
    capi_m_tensor grad = nullptr;
    param = small_matrix();
    check(capi_m_tensor_to_sparse_l(param, 1, &grad));
    check(capi_m_tensor_set_grad(param, grad));
  }
  capi_m_optimizer optimizer = nullptr;
  check(capi_m_optimizer_new_sgd(params.data(), count, 0.1, 0, 0, 0, false, &optimizer));
  return [=] { check(capi_m_optimizer_step(optimizer)); };
}

Work leave_scopes(int count) {
  std::vector<int64_t> scopes(count);
  for (int64_t& scope : scopes) check(capi_m_scope_enter(&scope));
  return [=] {
    std::ranges::for_each(std::views::reverse(scopes), [](int64_t scope) { check(capi_m_scope_leave(scope)); });
  };
}

double best_seconds(Work (*set_up)(int), int count) {
  double best = 1e9;
  for (int round = 0; round < 7; ++round) {
    int64_t scope = 0;
    check(capi_m_scope_enter(&scope));
    const Work work = set_up(count);
    const auto start = std::chrono::steady_clock::now();
    work();
    best = std::min(best, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    check(capi_m_scope_leave(scope));
  }
  return best;
}

void report(const char* name, Work (*set_up)(int), int count) {
  const double less = best_seconds(set_up, count);
  const double more = best_seconds(set_up, 10 * count);
  std::printf("%s: %d in %.3g ms, and ten times as many in %.1f times as long\n", name, count, less * 1e3,
              more / less);
}

}  // namespace

int main() {
  report("calls of optimizer_add_group", add_groups, 400);
  report("sparse gradients in an SGD step", sparse_step, 2000);
  report("nested scopes left", leave_scopes, 10'000);
}
