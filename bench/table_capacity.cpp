// Usage: table_capacity [MILLIONS OF HANDLES]
//
// Holds that many managed handles at once, twice over, and prints what each costs and what the second round adds.
#include <vector>

#include "measure.h"

int main(int argc, char** argv) {
  const int64_t count = (argc > 1 ? std::strtoll(argv[1], nullptr, 10) : 50) * 1'000'000;
  capi_m_tensor tensor = small_matrix();
  std::vector<void*> handles(count);
  for (int round = 1; round <= 2; ++round) {
    const double before = resident_megabytes();
    for (void*& handle : handles) check(capi_m_duplicate(tensor, &handle));
    for (void* handle : handles) check(capi_m_tensor_dim(static_cast<capi_m_tensor>(handle), nullptr));
    std::printf("round %d: %lld handles live, %.1f more bytes each\n", round,
                static_cast<long long>(capi_m_live_handles()),
                (resident_megabytes() - before) * 1e6 / static_cast<double>(count));
    capi_m_release_array(handles.data(), count);
  }
}
