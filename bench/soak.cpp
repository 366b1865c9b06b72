// Usage: soak [MILLIONS OF OPERATIONS]
//
// A long mix of calls, errors, scopes and releases, some by a finalizer thread, all within one scope that stays
// open. It prints resident memory beside its level after the first million.
#include <algorithm>
#include <array>
#include <random>
#include <thread>
#include <utility>
#include <vector>

#include "measure.h"

namespace {

class Mix {
 public:
  Mix() {
    for (capi_m_tensor& tensor : pool_) tensor = small_matrix();
  }

  // Gives the number of library calls that it made.
  int step() {
    capi_m_tensor& chosen = pool_[random_() % pool_.size()];
    capi_m_tensor made = nullptr;
    switch (random_() % 8) {
      case 0: return in_a_scope(chosen);
      case 1: check(capi_m_neg_t(chosen, &made)); return 1 + finalize_later(std::exchange(chosen, made));
      case 2:
        check(capi_m_t_t(chosen, &made));
        capi_m_release(made);
        capi_m_release(made);
        capi_error_release(capi_m_neg_t(made, nullptr));
        return 4;
      case 3: check(capi_memory_collection_due(nullptr)); return 1;
      default:
        check(capi_m_mul_tt(chosen, chosen, &made));
        capi_m_release(std::exchange(chosen, made));
        return 2;
    }
  }

 private:
  static int in_a_scope(capi_m_tensor& chosen) {
    int64_t scope = 0;
    capi_m_tensor* rows = nullptr;
    int64_t count = 0;
    capi_m_tensor stacked = nullptr;
    check(capi_m_scope_enter(&scope));
    check(capi_m_unbind_t(chosen, &rows, &count));
    check(capi_m_stack_l(rows, count, &stacked));
    check(capi_m_scope_escape(stacked));
    check(capi_m_scope_leave(scope));
    capi_free(rows);
    capi_m_release(std::exchange(chosen, stacked));
    return 6;
  }

  int finalize_later(capi_m_tensor tensor) {
    garbage_.push_back(tensor);
    if (garbage_.size() == 5000) {
      finalizer_ = std::jthread(
          [dead = std::exchange(garbage_, {})] { capi_m_release_array(dead.data(), std::ssize(dead)); });
    }
    return 1;
  }

  std::mt19937_64 random_{1};  // NOLINT(bugprone-random-generator-seed): every run is the same mix
  std::array<capi_m_tensor, 1000> pool_{};
  std::vector<capi_m_tensor> garbage_;
  std::jthread finalizer_;
};

}  // namespace

int main(int argc, char** argv) {
  const int64_t millions = argc > 1 ? std::strtoll(argv[1], nullptr, 10) : 100;
  const int64_t budget = 100'000'000;
  check(capi_memory_set_budget(nullptr, &budget));
  check(capi_m_scope_enter(nullptr));
  Mix mix;
  double first = 0;
  double most = 0;
  for (int64_t million = 1; million <= millions; ++million) {
    for (int64_t operations = 0; operations < 1'000'000;) operations += mix.step();
    const double now = resident_megabytes();
    if (million == 1) first = now;
    most = std::max(most, now);
    if (million == 1 || million % 10 == 0)
      std::printf("%4lld million: %.1f MB\n", static_cast<long long>(million), now);
  }
  std::printf("the most is %.4f times the level after the first million\n", most / first);
}
