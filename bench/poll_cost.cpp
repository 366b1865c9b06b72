// What a host pays to poll for memory pressure after a call, and to switch contexts, beside the cheapest real call.
#include <algorithm>
#include <chrono>

#include "measure.h"

namespace {

template <class Work>
double best_nanoseconds(Work work) {
  constexpr int kRepeats = 100'000;
  double best = 1e9;
  for (int round = 0; round < 15; ++round) {
    const auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < kRepeats; ++i) work();
    best =
        std::min(best, std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count() /
                           kRepeats);
  }
  return best;
}

}  // namespace

int main() {
  const int64_t budget = 100'000'000;
  capi_m_tensor matrix = small_matrix();
  capi_context* context = nullptr;
  check(capi_memory_set_budget(nullptr, &budget));
  check(capi_context_new(&context));
  const double add = best_nanoseconds([&] {
    capi_m_tensor sum = nullptr;
    check(capi_m_add_tt(matrix, matrix, &sum));
    capi_m_release(sum);
  });
  bool due = false;
  const double poll = best_nanoseconds([&] { check(capi_memory_collection_due(&due)); });
  const double swap = best_nanoseconds([&] { check(capi_context_switch(context, &context)); });
  std::printf("a managed 2x2 add and its release: %.0f ns\na poll: %.3f of that\na context switch: %.3f of that\n",
              add, poll / add, swap / add);
}
